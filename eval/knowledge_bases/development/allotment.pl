% Each bed can be sown once, which uses it up. Marrows fetch most alone, but the cheap crops
% yield more beside the right neighbour, and a bed given to compost doubles what is picked next to it.
bed(north, bare). bed(middle, bare). bed(south, bare). bed(east, bare). bed(west, bare).
beside(north, middle). beside(south, middle). beside(east, middle).
beside(middle, north). beside(middle, south). beside(middle, east). beside(west, north). beside(north, west).
seed(marrow). seed(bean). seed(maize). seed(compost).
helps(maize, bean). helps(bean, maize).

fif(and(bed(B, bare), seed(S)), update(quote(bed(`B, bare)), quote(sown(`B, `S)))).
picked(B, S) :- sown(B, S), beside(B, N), sown(N, T), helps(T, S).
second_crop(B, S) :- picked(B, S), beside(B, N), sown(N, compost).
preserved(B, S) :- picked(B, S).
