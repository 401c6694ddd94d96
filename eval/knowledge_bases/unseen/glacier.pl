% Three boreholes go down through the same layers of ice. Drilling is rationed, and dating the cores is free.
% Ash is reported late and lies deep, and a layer found in two holes is worth more than in one.
reached(summit, snow).
reached(saddle, snow).
reached(tongue, firn).
pit(moraine).
pit(serac).
pit(cirque).
west_of(summit, saddle).
west_of(saddle, tongue).
west_of(summit, tongue).
drill(thermal).
if(pit(Site), sampled(Site)).
if(reached(Hole, snow), reached(Hole, firn)).
if(reached(Hole, firn), reached(Hole, bubbly)).
if(reached(Hole, firn), flooded(Hole)).
if(reached(Hole, bubbly), reached(Hole, brittle)).
if(and(reached(Hole, brittle), drill(thermal)), reached(Hole, clear)).
if(and(reached(Hole, brittle), drill(auger)), shattered(Hole)).
if(reached(Hole, clear), reached(Hole, silty)).
if(and(reached(Hole, silty), drill(diamond)), reached(Hole, bedrock)).
if(flooded(Hole), abandoned(Hole)).
if(drill(thermal), drill(auger)).
fif(sampled(Site), surface(Site, date)).
fif(and(reached(Hole, Layer), ash(Layer, Dates)), dated(Hole, Layer, Dates)).
fif(and(dated(A, Layer, Dates), and(dated(B, Layer, Dates), west_of(A, B))), tied(A, B, Layer, Dates)).
fif(reached(Hole, bedrock), bottomed(Hole, [date, date, date, date, date, date])).
fif(report(Layer, thin), ash(Layer, [date])).
fif(report(Layer, thick), ash(Layer, [date, date, date])).
