//! Things on a wall's front face. Each function returns a copy of the wall with its thing added.

use crate::canvas::Canvas;
use crate::palette::ink;

pub(crate) fn torch(wall: &Canvas) -> Canvas {
    let sprite = "
        ...o..
        ..oo..
        ..oYo.
        .oYyo.
        .oyyo.
        ..YY..
        .kIIk.
        ..Tu=.
        ..Tu=.
        ..jj..";
    wall.with_glow(ink('o'), 8, 9).with_text(sprite, 5, 4)
}

pub(crate) fn banner(wall: &Canvas) -> Canvas {
    let sprite = "
        OYYYYYYYYO
        .RrrrrrrR=
        .RrryYrrR=
        .RryrrYrR=
        .RrrYYrrR=
        .RrrrrrrR=
        .RrrRRrrR=
        .RrR==RrR=
        .RR....RR.";
    wall.with_text(sprite, 3, 7)
}

pub(crate) fn moss(wall: &Canvas) -> Canvas {
    let sprite = "
        ...mmm......
        .mmmMmmm..m.
        .MmM.MmM.mM.
        ..M...m...M.
        ..M...M.....
        ......M.....
        ............
        ..........m.
        m..mm....mMm
        MmmMMm..mMMM";
    wall.with_text(sprite, 2, 5)
}

pub(crate) fn crack(wall: &Canvas) -> Canvas {
    let sprite = "
        ....=...
        ...=....
        ...k+...
        ..k+....
        ..kk....
        ...+kk..
        ...k+.k.
        ..k+..=.
        ..=.....";
    wall.with_text(sprite, 4, 5)
}

pub(crate) fn bars(wall: &Canvas) -> Canvas {
    let sprite = "
        .IIIIIIII.
        IkikkikkiI
        IkIkkIkkII
        IkIkkIkkII
        IkjkkjkkjI
        IIIIIIIIII
        ==========";
    wall.with_text(sprite, 3, 8)
}

pub(crate) fn lamp(wall: &Canvas) -> Canvas {
    let sprite = "
        ..uuuu..
        .ukkCku.
        ukkCCkku
        ukCccCku
        ukCwcCku
        ukyYYOku
        ukkYOkku
        tttttttt";
    wall.with_glow(ink('C'), 8, 10).with_text(sprite, 4, 7)
}

pub(crate) fn pilaster(wall: &Canvas) -> Canvas {
    let sprite = "
        uwwwwwwbbu
        ubbbbbbBBu
        .uwbwbBBu-
        .uwbwbbBu-
        .uwbwbbBu-
        .uwbwbbBu-
        .ubBbBBBu-
        uwbbbbbbBu
        uBBBBBBBBu";
    wall.with_text(sprite, 3, 7)
}

pub(crate) fn idol(wall: &Canvas) -> Canvas {
    let sprite = "
        .u.uyyu.u.
        uyuyYYOuOu
        uyyyYYYYOu
        uyuuYYuuOu
        uyCcYYcCOu
        uYYYyOYYOu
        .uYYOOYOu.
        .uYuuuuOu.
        ..uYOOOu..";
    wall.with_text(sprite, 3, 6)
}

pub(crate) fn vines(wall: &Canvas) -> Canvas {
    let sprite = "
        ...gg.......
        .ggGgg..gg..
        gGG.GGggGGg.
        .G-..G.G-gG.
        .gG..g-...G-
        .G-.gG-..gG.
        gG...G-...G-
        .G-..gG.....
        .g...G-.....
        .....g......";
    wall.with_text(sprite, 2, 3)
}

pub(crate) fn crystals(wall: &Canvas) -> Canvas {
    let sprite = "
        ....k.....
        ...kck....
        ..kcwCk.k.
        .kkccCkkck
        kckcCnkcCk
        kcCkCnkCnk
        .kCnCnkCnk
        .knnnnnnk.
        ..kkkkkk..";
    wall.with_glow(ink('C'), 8, 11).with_text(sprite, 3, 6)
}

pub(crate) fn gold_ore(wall: &Canvas) -> Canvas {
    let sprite = "
        ......yY..
        .yY..=YO=.
        yYYO..==..
        =OO=......
        .==.yY..Y.
        ....YO=.=.";
    wall.with_text(sprite, 3, 7)
}
