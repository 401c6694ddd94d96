% Extraction is by ordinary rules and blending by forward ones, and each drop in a finished bottle counts.
% Toilet water is quick; a perfume needs three notes, after which each new note or size multiplies the bottles.
plant(bergamot, peel).
plant(lime, peel).
plant(orange, peel).
plant(jasmine, petal).
plant(rose, petal).
plant(vetiver, root).
plant(lily, mute).
suits(jasmine, vetiver).
suits(rose, vetiver).
suits(lily, vetiver).
suits(rose, oakmoss).
flask([drop, drop, drop]).
if(plant(P, peel), note(top, P)).
if(plant(P, petal), pomade(P)).
if(pomade(P), note(heart, P)).
if(plant(P, root), note(base, P)).
if(plant(P, mute), pressed(P)).
if(and(note(base, P), cellar(dry)), aged(P)).
if(aged(P), flask([drop, drop, drop, drop, drop, drop, drop, drop])).
if(note(base, P), cellar(dry)).
fif(plant(P, peel), toilet_water(P, drop)).
fif(note(top, P), cologne(P, drop)).
fif(and(note(top, T), and(note(heart, H), and(note(base, B), and(suits(H, B), flask(Size))))), perfume(T, H, B, Size)).
fif(and(perfume(T, H, B, Size), and(perfume(U, H, B, Size), not_equal(T, U))), gift_box(T, U, Size, Size)).
