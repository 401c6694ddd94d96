% A sale needs both pans to weigh the same. Flour comes two ounces at a time and weights three,
% and each ounce sold is then rung up. Sweets need no weighing.
pans(oz(empty), empty).
if(pans(Flour, Weights), pans(oz(oz(Flour)), Weights)).
if(pans(Flour, Weights), pans(Flour, oz(oz(oz(Weights))))).
if(pans(Same, Same), till(Same, drawer)).
if(till(oz(Left), Takings), till(Left, coin(coin(coin(Takings))))).

sweet(mint). sweet(toffee). sweet(fudge). sweet(humbug).
if(sweet(S), paid(S, coin)).
