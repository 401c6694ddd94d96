% Four function symbols.
stack(floor).
if(stack(S), stack(red(S))).
if(stack(S), stack(blue(S))).
if(stack(S), stack(green(S))).
if(stack(S), stack(gold(S))).
