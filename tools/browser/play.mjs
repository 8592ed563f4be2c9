// Plays a web export in headless Chromium and prints its console. `cargo xtask check-web` runs it.
// The game asks for keys with "hold KEY" and "release KEY", and ends the run with "done".
import { once } from "node:events";
import { createServer } from "node:http";
import { parseArgs } from "node:util";
import { chromium } from "playwright-core";
import sirv from "sirv";

// The game has stopped if it prints nothing for this long.
const PATIENCE_MS = 180_000;

const { values: options } = parseArgs({
  options: {
    browser: { type: "string" },
    site: { type: "string" },
    screenshot: { type: "string" },
    isolate: { type: "boolean" },
  },
});

function setHeaders(response) {
  if (options.isolate) {
    response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
    response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
  }
}

function play(page, address) {
  return new Promise((resolve, reject) => {
    const silence = setTimeout(() => reject(new Error("The game fell silent.")), PATIENCE_MS).unref();
    page.on("pageerror", reject);
    page.on("crash", () => reject(new Error("The page crashed.")));
    page.on("console", (message) => {
      silence.refresh();
      console.log(message.text());
      const [word, key] = message.text().split(" ");
      if (word === "hold") page.keyboard.down(key).catch(reject);
      if (word === "release") page.keyboard.up(key).catch(reject);
      if (word === "done") resolve();
    });
    page.goto(address, { timeout: PATIENCE_MS }).catch(reject);
  });
}

const server = createServer(sirv(options.site, { setHeaders })).listen(0, "127.0.0.1");
await once(server, "listening");
const browser = await chromium.launch({ executablePath: options.browser, args: ["--disable-gpu"] });
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await play(page, `http://127.0.0.1:${server.address().port}/`).catch((error) => {
    console.error(error);
    process.exitCode = 1;
  });
  // After a failure too, when it shows how far the game got.
  await page.screenshot({ path: options.screenshot, timeout: PATIENCE_MS });
} finally {
  await browser.close();
  server.close();
}
