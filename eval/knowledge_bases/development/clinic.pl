% Samples arrive late and pass through four benches. A technician who joins the benches into one protocol
% beforehand can report on each in one step, but gives up the morning's routine swabs.
if(sample(raw, P), sample(spun, P)).
if(sample(spun, P), sample(stained, P)).
if(sample(stained, P), sample(scanned, P)).
if(sample(scanned, P), report(P, result(blood), result(result(result(cells))))).
if(sample(spun, P), sample(frozen, P)).
if(sample(raw, P), dipstick(P, result(sugar))).

swab(door). swab(sink). swab(tray). swab(desk). swab(tap).
if(swab(Place), hygiene(Place, result(clean))).
