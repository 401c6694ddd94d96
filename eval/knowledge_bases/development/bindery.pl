% Resolution folds a sheet, and forward rules bind it in a cover that takes that fold. Each fold doubles the leaves
% but must be pressed before the next, and the small formats need leather, which has to be tanned.
sheet(flat, broadside, leaf).
if(sheet(flat, broadside, L), sheet(creased, folio, fold(L, L))).
if(sheet(flat, folio, L), sheet(creased, quarto, fold(L, L))).
if(sheet(flat, quarto, L), sheet(creased, octavo, fold(L, L))).
if(sheet(creased, Format, L), sheet(flat, Format, L)).
if(sheet(creased, Format, _), offcut(Format)).

cover(card). hide(calf, raw). hide(goat, raw).
takes(card, broadside). takes(card, folio). takes(calf, quarto). takes(calf, octavo). takes(goat, quarto).
buyer(card, school). buyer(card, chapel). buyer(card, inn).
buyer(calf, abbey). buyer(calf, college). buyer(calf, duke). buyer(calf, bishop). buyer(goat, notary).
fif(hide(H, raw), hide(H, tanned)).
fif(hide(H, tanned), cover(H)).
fif(and(sheet(flat, Format, L), and(takes(C, Format), cover(C))), book(C, L)).
fif(and(book(C, L), buyer(C, Who)), sold(Who, L)).
