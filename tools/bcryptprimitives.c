// Rust's standard library imports ProcessPrng, which Debian 12's Wine lacks. `cargo xtask
// cross-check` builds this stand-in, so that the tests can start. It is never shipped.
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
    return RtlGenRandom(data, (ULONG)size);
}
