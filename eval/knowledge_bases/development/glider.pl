% A glider spends height that it never gets back. The dive to the castle is the best first picture,
% but it leaves too little height to tour the lakes.
flight(ridge, up(up(up(up(up(up(ground)))))), film).
if(flight(ridge, up(up(up(up(H)))), F), flight(castle, H, photo(photo(F)))).
if(flight(ridge, up(up(H)), F), flight(village, H, photo(F))).
if(flight(ridge, up(H), F), flight(pass, H, F)).
if(flight(castle, up(H), F), flight(village, H, F)).
if(flight(village, up(up(H)), F), flight(field, H, photo(F))).
if(flight(pass, up(H), F), flight(tarn, H, photo(F))).
if(flight(tarn, up(H), F), flight(lake, H, photo(photo(F)))).
if(flight(lake, up(H), F), flight(tarn, H, photo(F))).
if(flight(Place, ground, F), landed(Place, F)).
