% Ladders of resistors are soldered up and boxed, and a box sells if it has a value on the order list.
% Worth lies in a network's resistance, not its size, so growing it blindly overshoots every order.
open(ohms(2)).
stock(ohms(1)).
stock(ohms(6)).
if(stock(R), boxed(R)).
if(open(N), boxed(N)).
if(open(N), open(series(ohms(2), N))).
if(open(N), tapped(series(ohms(5), N))).
if(tapped(N), open(series(ohms(1), N))).
if(tapped(N), boxed(parallel(N, N))).
if(and(tapped(N), stock(R)), boxed(series(R, N))).
if(open(N), shorted(parallel(ohms(0), N))).
