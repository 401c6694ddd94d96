% A living polymer grows by turns of styrene and diene, and each styrene unit in a chain counts.
% Heat gives short dead chains at once; a live end must be started first, and its cycle is worth composing.
chain(dormant, butyl).
in_flask(lithium).
in_flask(methanol).
if(chain(dormant, C), chain(radical, styrene(C))).
if(chain(radical, C), chain(dead, styrene(C))).
if(chain(radical, C), chain(stalled, diene(C))).
if(chain(stalled, C), chain(radical, diene(C))).
if(and(chain(dormant, C), in_flask(lithium)), chain(dienyl, C)).
if(chain(dienyl, C), chain(styryl, styrene(styrene(C)))).
if(chain(styryl, C), chain(dienyl, diene(C))).
if(and(chain(styryl, C), in_flask(methanol)), chain(dead, hydrogen(C))).
if(and(chain(dienyl, C), in_flask(silane)), star(C, C, C)).
