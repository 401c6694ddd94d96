% Points-to analysis of a small request handler, with the call graph built on the fly.
% Variables are plain names, and o_... are allocation sites.

points_to(V, O) :- allocates(V, O).
points_to(V, O) :- assigns(V, W), points_to(W, O).
points_to(V, O) :- casts(V, W, T), points_to(W, O), class_of(O, T).
points_to(V, O) :- loads(V, B, F), points_to(B, H), field_holds(H, F, O).
points_to(V, O) :- loads_static(V, G), stores_static(G, W), points_to(W, O).
points_to(V, O) :- passes(W, V), points_to(W, O).
points_to(V, O) :- catches(V, C), calls(C, M), throws(M, W), points_to(W, O).

field_holds(H, F, O) :- stores(B, F, V), points_to(B, H), points_to(V, O).
field_holds(H, F, O) :- clone_of(H, Original), field_holds(Original, F, O).

passes(W, V) :- formal(M, N, V), calls(C, M), actual(C, N, W).
passes(W, V) :- result(C, V), calls(C, M), returns(M, W).

calls(C, M) :- static_call(C, M).
calls(C, M) :- virtual_call(C, B, S), points_to(B, O), class_of(O, T), declares(T, S, M).
calls(C, M) :- reflective_call(C, V), points_to(V, O), names_method(O, M).

allocates(request, o_request).   allocates(session, o_session).   allocates(cache, o_cache).
allocates(token, o_token).       allocates(banner, o_banner).     allocates(path, o_path).
allocates(console, o_console).   allocates(logfile, o_logfile).   allocates(buffer, o_buffer).
allocates(stamp, o_stamp).       allocates(reply, o_reply).

class_of(o_request, message).    class_of(o_reply, message).      class_of(o_session, map).
class_of(o_cache, map).          class_of(o_token, string).       class_of(o_banner, string).
class_of(o_path, string).        class_of(o_console, terminal).   class_of(o_logfile, file).
class_of(o_buffer, builder).     class_of(o_stamp, date).

assigns(current, session).  assigns(store, cache).    assigns(store, spare).   assigns(spare, store).
assigns(line, banner).      assigns(line, buffer).    assigns(line, entry).    assigns(line, label).
assigns(label, path).       assigns(label, stamp).    assigns(label, header).  assigns(out, console).
assigns(out, sink).         assigns(incoming, request).  assigns(packet, incoming).  assigns(packet, reply).
casts(text, packet, string).
casts(entry, item, string).

stores(session, value, token).   stores(store, value, path).     stores(spare, value, banner).
stores(incoming, head, path).    stores(reply, head, stamp).     stores(reply, body, token).
stores(buffer, value, label).
loads(item, current, value).     loads(header, packet, head).    loads(cached, store, value).
loads(payload, incoming, body).
stores_static(default_log, logfile).  stores_static(greeting, banner).
loads_static(sink, default_log).      loads_static(title, greeting).

declares(terminal, print, terminal_print).  declares(file, print, file_print).
declares(builder, add, builder_add).
formal(log, 1, logged).  formal(terminal_print, 1, shown).  formal(file_print, 1, written).
formal(builder_add, 1, piece).
static_call(c1, log).  actual(c1, 1, title).
static_call(c2, log).  actual(c2, 1, cached).
static_call(c3, log).  actual(c3, 1, line).
static_call(c4, log).  actual(c4, 1, payload).
static_call(c5, log).  actual(c5, 1, text).
virtual_call(c6, out, print).   actual(c6, 1, logged).
virtual_call(c7, buffer, add).  actual(c7, 1, stamp).
static_call(c8, lookup).  result(c8, label).  returns(lookup, cached).
