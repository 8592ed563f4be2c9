//! Small things that lie on the floor. They have no outline, which tells them from things to pick
//! up.

pub(crate) const CRACK: &str = "
    -......
    .--....
    ..=+...
    ..-=...
    ...+=-.
    ...-..-
    ..-....";

pub(crate) const CHIPS: &str = "
    --........
    +-........
    ..........
    ..........
    ........-.
    .......--+
    ...-....+.";

pub(crate) const MOSSY_JOINT: &str = "
    ...M....
    ...M....
    ...MM...
    .MMMMMM.
    ....MM..
    ........";

pub(crate) const RUBBLE: &str = "
    ......bB...
    .....bBBB..
    .....=BB=..
    .bB...==...
    .BB=.......
    ..=.....bB.
    ....B...==.
    ....-......";

pub(crate) const BONES: &str = "
    ........b..
    .......bbb.
    ......bB==.
    .....bB=...
    ..b.bB=....
    .bbbB=.....
    ..bB=.b...b
    ..==..bbbbb
    ......B===B";

pub(crate) const SKULL: &str = "
    .bwwwb....
    bwwwwbb...
    bkkbkkB...
    bkkbkkB...
    =bbkbB=...
    .bBbBb..bB
    .=====..==";

pub(crate) const MOSS: &str = "
    ....MM......
    ..MMmmM..M..
    .MmmmmmM....
    MmmgmmmmMM..
    .MmmmmMmmmM.
    ..MMmM.MMM..
    M...M.......
    .......MM...";

pub(crate) const PUDDLE: &str = "
    ...-----....
    .--nnnnn--..
    -nnnCCnnnn-.
    -nnnnnnnnnn-
    .+nnnnnnCnn+
    ..++nnnnn++.
    ....+++++...
    .-n-........
    ..+.........";

pub(crate) const DRAIN: &str = "
    .jjjjjjjj.
    jIIIIIIIIj
    jIkIkkIkIj
    jIkIkkIkIj
    jIkIkkIkIj
    jIkIkkIkIj
    jIIIIIIIIj
    .jjjjjjjj.";

pub(crate) const BLOOD: &str = "
    .......R..
    ..RRR.....
    .RRRRRR...
    RRRRRRRR.R
    .RRRRRR...
    ...RRR....
    R......RR.
    .......R..";

pub(crate) const SAND: &str = "
    ...t......B.
    .....BB.....
    .B.BBbbB.t..
    ..BbbbbbB...
    .tBBbbBBBB..
    ...BBB.B...B
    B......t....
    ....B....B..";

pub(crate) const SHARDS: &str = "
    ..St......
    .StT...S..
    .tTT=..tT.
    ..==...==.
    ....SSt...
    S..StuTT..
    =...TTT=..
    .....==...";

pub(crate) const PETALS: &str = "
    ..p.......
    .pyp......
    ..p-....p.
    ..-....pp-
    ........-.
    ...pp.....
    ....-...p.";

pub(crate) const GRASS: &str = "
    ..g.......
    g.g.m.....
    m.mgM.....
    .mMmM...g.
    .----.g.m.
    ......mgM.
    ......---.";

pub(crate) const SUN_INLAY: &str = "
    .....t.....
    .t...t...t.
    ..T.....T..
    ....ttt....
    ...t---t...
    tt.t-Y-t.tt
    ...t---t...
    ....ttt....
    ..T.....T..
    .t...t...t.
    .....t.....";

pub(crate) const CANDLES: &str = "
    ..+y+.....
    ..+Y+.....
    ...w...+y+
    ...wb..+Y+
    ...wb...w.
    ..bwbB..wb
    ..====.bbB
    .......===";

pub(crate) const GLOWCAPS: &str = "
    ..+++......
    .+cCC+.....
    +cCCCn+....
    +nnnnn+.++.
    ..=b=..+cC+
    ...b...Cnnn
    ..-B-...b=.
    ........B-.";

pub(crate) const TOADSTOOLS: &str = "
    ......rwr..
    .....wrrrR.
    .....RRRRR.
    .rw...=b=..
    rrrR...b...
    .b=...-B-..
    -B-........";

pub(crate) const CRYSTALS: &str = "
    ....v....
    ...vwV...
    ...vvV..v
    v..vVV.vV
    vV.vVV.VV
    =V=VVV===
    .======..";
