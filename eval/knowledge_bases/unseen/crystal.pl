% A crystal adds layers to its two faces, and every layer in every form that it takes counts.
% One face grows faster, but only a crystal whose faces match can twin, and a twin can branch again.
crystal(seed, seed).
if(crystal(Left, Right), crystal(layer(layer(Left)), Right)).
if(crystal(Left, Right), primed(Left, Right)).
if(primed(Left, Right), crystal(Left, layer(layer(Right)))).
if(crystal(layer(Face), layer(Face)), twin(layer(Face), layer(Face), layer(Face))).
if(twin(A, B, B), rosette(arm(A, B), arm(A, B), arm(A, B), arm(A, B))).
if(rosette(A, B, C, D), druse(bed(A, B, C, D), bed(D, C, B, A))).
if(crystal(layer(Left), Right), etched(Left)).
if(and(etched(Face), solution(saturated)), crystal(Face, Face)).
solution(dilute).
