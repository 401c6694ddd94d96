% A rule with two premises.
food(egg).
tool(pan).
if(and(food(X), tool(Y)), food(cooked(X, Y))).
if(food(X), food(salted(X))).
if(tool(Y), tool(hot(Y))).
