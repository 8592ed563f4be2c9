//! Characters and items for the sample game.

use crate::canvas::Canvas;

/// One row of outlined sprites, in the order of the constants below.
pub(crate) fn sheet() -> Canvas {
    let pairs = [HERO, SLIME, SKELETON, BAT, CHEST];
    let texts = pairs
        .into_iter()
        .flatten()
        .chain([KEY, STAIRS, HEART, COIN, PICKAXE]);
    let sprites: Vec<_> = texts.map(|text| Canvas::centred(text).outlined()).collect();
    Canvas::sheet(&[sprites.iter().collect()])
}

const HERO: [&str; 2] = [
    "
    .....rrr....
    ...rrRr.....
    ..RiwwiiI...
    ..iwiiiiiI..
    ..iiIIIIII.w
    ..iIskssks.w
    ..IIssssss.i
    ...IjSSSS..i
    .iIaaaaaaAYY
    .iIAayYaAss.
    ..sAuuYuu..u
    ...AaaaaA...
    ...jj..jj...
    ..-uuT-uuT-.",
    "
    ............
    .....rrr....
    ...rrRr.....
    ..RiwwiiI...
    ..iwiiiiiI..
    ..iiIIIIII.w
    ..iIskssks.w
    ..IIssssss.i
    ...IjSSSS..i
    .iIaaaaaaAYY
    .iIAayYaAss.
    ..sAuuYuuT.u
    ..ujAaaAju..
    ..u-------..",
];

const SLIME: [&str; 2] = [
    "
    ............
    ............
    ............
    ....gggg....
    ...gllggg...
    ..glwlgggg..
    .ggllgggggG.
    .gggkggkggG.
    .gggkggkggG.
    gggggggggggG
    GggggkkgggGG
    .GGGGGGGGGG.",
    "
    ..............
    ..............
    ..............
    ..............
    ..............
    ....ggggg.....
    ..ggllggggg...
    .gglwlggggggG.
    ggggkgggkgggGG
    ggggkgggkggggG
    GggggkkkggggGG
    .GGGGGGGGGGGG.",
];

const SKELETON: [&str; 2] = [
    "
    ...bwwwwb...
    ..bwwwwwwb..
    ..bwkkwkkb..
    ..bwkrwkrb..
    ..Bbwwkwwb..
    ....bBbBb...
    .....BB.....
    ..bbwwwwbb..
    .b.kBbbBk.b.
    .w.kwwwwk.w.
    ....BbbB....
    ....b..b....
    ....b..b....
    ..-wb--bw-..",
    "
    ............
    ...bwwwwb...
    ..bwwwwwwb..
    ..bwkkwkkb..
    ..bwkrwkrb..
    ..Bbwwkwwb..
    ....bBbBb...
    .....BB.....
    .wbbwwwwbb..
    ...kBbbBk.bw
    ...kwwwwk...
    ...bBbbBb...
    ..wb....b...
    ..------bw..",
];

const BAT: [&str; 2] = [
    "
    v............v
    vv..v....v..vv
    vVv.vv..vv.vVv
    vVVvvvvvvvvVVv
    vVVVvyvvyvVVVv
    V.VVvvvvvvVV.V
    ...V.wVVw.V...
    ......VV......
    ..............
    ..............
    ..............
    ....------....",
    "
    ..............
    ....v....v....
    ....vv..vv....
    ....vvvvvv....
    ..vvvyvvyvvv..
    .vVVvvvvvvVVv.
    vVVVVwVVwVVVVv
    vVV.V.VV.V.VVv
    vV..........Vv
    v............v
    ..............
    .....----.....",
];

const CHEST: [&str; 2] = [
    "
    ............
    ............
    .YttttttttY.
    yYttttttttYO
    YYTTTTTTTTYO
    YYTTTTTTTTYO
    OOuuuyyuuuOO
    yYYYyYYOYYYO
    YYuuYkkOuuYO
    YYTTYYOOTTYO
    YYTTTTTTTTYO
    OOOOOOOOOOOO",
    "
    .YYYYYYYYYY.
    YYuuuuuuuuYO
    YOuTTTTTTuOO
    YOuuuuuuuuOO
    OkkkkyYkkkkO
    YkyYywyYYykO
    YYYyYYYyYYOO
    yYYYyYYOYYYO
    YYuuYkkOuuYO
    YYTTYYOOTTYO
    YYTTTTTTTTYO
    OOOOOOOOOOOO",
];

const KEY: &str = "
    .yyY........
    yY.YY.......
    y...YyyyyyyY
    YY.YOOOOYOYO
    .YOO....Y.Y.
    ........O.O.";

const STAIRS: &str = "
    iiiiiiiiiiiiii
    ikkkkkkkkkkkkI
    iwikkkkkkkkkkI
    iiikkkkkkkkkkI
    iiijiIkkkkkkkI
    iiijIIkkkkkkkI
    iiijIIkIjkkkkI
    iiijIIkjjkkkkI
    iiijIIkjjkjkkI
    iiijIIkjjkjkkI
    iiijIIkjjkjkkI
    iiijIIkjjkjkkI
    iIIjjjkjjkjkkI
    IIIIIIIIIIIIII";

const HEART: &str = "
    .rrr...rrr.
    rpwrr.rrrrR
    rpprrrrrrrR
    rrrrrrrrrrR
    .rrrrrrrrR.
    ..rrrrrrR..
    ...rrrrR...
    ....rrR....
    .....R.....";

const COIN: &str = "
    ..yyyY..
    .ywYYYO.
    ywYyOYYO
    yYYyOYYO
    yYYyOYYO
    yYYyOYYO
    .YYYYYO.
    ..OOOO..";

const PICKAXE: &str = "
    ...iwwwi....
    .iiiiiiiitT.
    ......IiiiT.
    ......tTiii.
    .....tT.Iiii
    ....tT...Iii
    ...tT.....ii
    ..tT......iI
    .tT.......iI
    tT........I.
    Tu..........";
