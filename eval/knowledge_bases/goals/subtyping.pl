% Subtyping in a language with interfaces, generics, functions and unions.
% Lists are covariant, consumers contravariant and arrays invariant.

if(class(T), subtype(T, T)).
if(and(extends(S, U), subtype(U, T)), subtype(S, T)).
if(and(implements(S, U), subtype(U, T)), subtype(S, T)).
if(and(mixes_in(S, U), subtype(U, T)), subtype(S, T)).
if(and(alias(S, U), subtype(U, T)), subtype(S, T)).
if(and(alias(T, U), subtype(S, U)), subtype(S, T)).
if(and(upper_bound(S, U), subtype(U, T)), subtype(S, T)).
if(subtype(S, T), subtype(list(S), list(T))).
if(subtype(S, T), subtype(list(S), iterable(T))).
if(subtype(S, T), subtype(iterable(S), iterable(T))).
if(subtype(T, S), subtype(consumer(S), consumer(T))).
if(and(subtype(S, T), subtype(T, S)), subtype(array(S), array(T))).
if(subtype(S, T), subtype(array(S), iterable(T))).
if(and(subtype(C, A), subtype(B, D)), subtype(fn(A, B), fn(C, D))).
if(subtype(S, A), subtype(S, union(A, B))).
if(subtype(S, B), subtype(S, union(A, B))).
if(and(subtype(A, T), subtype(B, T)), subtype(union(A, B), T)).

if(subtype(S, T), assignable(S, T)).
if(and(converts(S, U), subtype(U, T)), assignable(S, T)).
if(and(boxes_to(S, U), subtype(U, T)), assignable(S, T)).
if(and(parameter(F, T), and(declared(X, S), assignable(S, T))), accepts(F, X)).

class(object). class(node). class(widget). class(control). class(button). class(label).
class(event). class(input_event). class(click). class(key_press). class(text). class(error).
class(drawable). class(focusable). class(serialisable). class(cancellable). class(timed).
extends(node, object). extends(widget, node). extends(control, widget). extends(button, control).
extends(label, widget). extends(event, object). extends(input_event, event).
extends(click, input_event). extends(key_press, input_event). extends(text, object). extends(error, object).
implements(widget, drawable). implements(control, focusable). implements(button, serialisable).
implements(node, serialisable). implements(click, cancellable). implements(click, serialisable).
implements(event, timed). implements(text, iterable(text)). implements(node, iterable(node)).
alias(outcome, union(error, iterable(focusable))).
alias(handler, fn(click, outcome)).
alias(listener, consumer(event)).
alias(toolbar, list(button)).
converts(toolbar, array(button)).
converts(fn(input_event, toolbar), listener).

parameter(on_click, handler).
parameter(on_click, consumer(text)).
parameter(on_click, fn(key_press, label)).
parameter(on_close, listener).
declared(rebuild, fn(input_event, toolbar)).
declared(trace, listener).
