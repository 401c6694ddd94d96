% What an eavesdropper can learn from a recorded key exchange, in the Dolev-Yao model.
% senc is symmetric encryption, aenc is encryption under a public key, and kdf derives a key.

if(sent(Channel, M), on_wire(Channel, M)).
if(and(on_wire(A, M), bridged(A, B)), on_wire(B, M)).
if(and(tapped(Channel), on_wire(Channel, M)), knows(M)).
if(public(M), knows(M)).
if(and(corrupt(Agent), stores(Agent, M)), knows(M)).
if(and(weak(M), verifier(M, V)), guessable(M, V)).
if(and(guessable(M, V), knows(V)), knows(M)).

% Taking messages apart.
if(knows(pair(X, Y)), knows(X)).
if(knows(pair(X, Y)), knows(Y)).
if(and(knows(senc(M, K)), knows(K)), knows(M)).
if(and(knows(aenc(M, pk(A))), knows(sk(A))), knows(M)).
if(knows(sign(M, K)), knows(M)).

% Building them.
if(and(knows(X), knows(Y)), knows(pair(X, Y))).
if(and(knows(X), knows(Y)), knows(kdf(X, Y))).
if(knows(X), knows(hash(X))).

public(client).
public(server).
public(pk(client)).
public(pk(server)).
public(pk(proxy)).
tapped(wifi).
bridged(lan, wifi).
bridged(backbone, datacentre).
corrupt(proxy).
stores(proxy, sk(proxy)).
stores(proxy, old_key).
stores(server, sk(server)).
stores(server, ticket_key).
stores(client, sk(client)).
stores(client, pin).
verifier(pin, hash(pair(pin, salt))).

sent(wifi, pair(client, nonce_c)).
sent(wifi, sign(nonce_s, sk(server))).
sent(wifi, aenc(premaster, pk(server))).
sent(lan, aenc(premaster, pk(proxy))).
sent(wifi, senc(premaster, ticket_key)).
sent(wifi, senc(order, kdf(premaster, nonce_c))).
sent(wifi, senc(receipt, kdf(premaster, pin))).
sent(wifi, senc(cookie, old_key)).
sent(backbone, senc(order, old_key)).
sent(datacentre, pair(order, receipt)).
sent(lan, hash(pair(pin, salt))).
