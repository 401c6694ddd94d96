% A field key: where a fungus grew leaves a few kinds open, and its features rule some of them out.
% Elimination is slow but fills the basket, a general lemma serves several finds, and one find stays in doubt.
grew(find1, birch).
grew(find2, birch).
grew(find3, birch).
grew(find4, birch).
grew(find5, oak).
grew(find6, lawn).
grew(find7, lawn).
grew(find8, lawn).
not(gilled(find1)).
not(gilled(find2)).
not(gilled(find3)).
gilled(find4).
not(glows(find5)).
not(ringed(find5)).
if(grew(F, birch), or(kind(F, bolete), kind(F, webcap))).
if(grew(F, oak), or(kind(F, chanterelle), or(kind(F, lantern), kind(F, deathcap)))).
if(kind(F, webcap), gilled(F)).
if(kind(F, lantern), glows(F)).
if(kind(F, deathcap), ringed(F)).
if(kind(F, deathcap), discard(F)).
if(grew(F, lawn), basket(F, [portion])).
if(kind(F, bolete), basket(F, [portion, portion, portion, portion, portion])).
if(kind(F, chanterelle), basket(F, [portion, portion, portion, portion, portion, portion, portion])).
