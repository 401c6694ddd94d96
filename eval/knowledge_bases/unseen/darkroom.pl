% Rolls of film go through tank, dryer and enlarger, or give one contact print straight away.
% The long process pays only if it is worked out once and reused, and colour needs a warm bath too.
film(harbour, mono).
film(meadow, mono).
film(viaduct, mono).
film(dunes, mono).
film(tramway, mono).
film(funfair, colour).
film(regatta, colour).
film(carnival, colour).
film(attic, fogged).
bath(cold).
if(bath(cold), bath(warm)).
if(bath(warm), bath(spent)).
if(film(Roll, Stock), contact(Roll, print)).
if(film(Roll, Stock), in_tank(Roll, Stock)).
if(in_tank(Roll, mono), wet(Roll, silver)).
if(and(in_tank(Roll, colour), bath(warm)), wet(Roll, dye)).
if(and(in_tank(Roll, Stock), bath(spent)), wet(Roll, blank)).
if(wet(Roll, Image), negative(Roll, Image)).
if(negative(Roll, silver), portfolio(Roll, [print, print, print, print])).
if(negative(Roll, dye), portfolio(Roll, [print, print, print, print, print, print, print])).
if(negative(Roll, blank), binned(Roll)).
