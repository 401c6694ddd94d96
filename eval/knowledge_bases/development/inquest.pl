% One of three guests did it. Ruling two out takes reasoning backwards from what was not seen,
% and only then does the case unravel. The servants' gossip gives small findings at once.
or(guilty(colonel), or(guilty(vicar), guilty(niece))).
if(guilty(colonel), entered(colonel, garden)).
if(entered(P, garden), muddy(P)).
if(guilty(vicar), entered(vicar, library)).
if(entered(P, library), heard(P)).
if(guilty(niece), entered(niece, cellar)).
not(muddy(colonel)). not(heard(vicar)).

if(entered(P, cellar), took(P, finding(arsenic))).
if(took(P, Means), charged(P, Means, finding(motive))).
if(charged(P, Means, Motive), confessed(P, finding(both(Means, Motive)))).
if(confessed(P, Story), verdict(P, finding(Story))).
if(confessed(P, Story), pardoned(gardener, finding(Story))).

gossip(cook, debts). gossip(maid, letters). gossip(groom, quarrel). gossip(butler, brandy).
if(gossip(Servant, Matter), noted(Servant, finding(Matter))).
if(noted(Servant, _), dismissed(Servant)).
