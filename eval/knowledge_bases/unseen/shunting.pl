% A shunter draws empty wagons under a hopper, weighs each, and couples it to the outgoing train.
% A wagon takes three moves unless the moves are composed, and the rake ends, so too long a stride fails.
yard(draw, [w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, van], []).
siding(north, [w, w]).
siding(south, [w]).
signal(main_line, clear).
if(yard(draw, [w|Rake], Train), yard(hopper, Rake, Train)).
if(yard(hopper, Rake, Train), yard(weigh, Rake, Train)).
if(yard(weigh, Rake, Train), yard(draw, Rake, [coal|Train])).
if(and(yard(draw, [van], Train), signal(main_line, clear)), departed(Train, waybill(Train))).
if(siding(Name, [w|Rest]), shovelled(Name, Rest, coal)).
if(shovelled(Name, Rest, Load), siding(Name, Rest)).
if(yard(hopper, Rake, Train), derailed(Rake)).
