/*
 * One TCP connection, from the three-way handshake to TIME_WAIT, with a stream
 * of bytes in each direction. The links lose and reorder segments.
 *
 * A host numbers its SYN, each of its bytes and its FIN in one sequence. It
 * accepts only the number that is due, and every segment that it sends carries
 * that number as an acknowledgement.
 */

#ifndef REQUEST
#define REQUEST 2	/* the length of the client's stream, whose bytes are 1, 2, ... */
#endif
#ifndef REPLY
#define REPLY 1		/* the length of the server's */
#endif
#ifndef WINDOW
#define WINDOW 2	/* how many numbers may be sent and not yet acknowledged */
#endif
#ifndef ROOM
#define ROOM 2		/* how many segments a link holds */
#endif

#define CLIENT 0
#define SERVER 1

mtype = { SYN, DATA, FIN, ACK };
mtype:phase = {
	LISTEN, SYN_SENT, SYN_RCVD, ESTABLISHED, FIN_WAIT_1, FIN_WAIT_2,
	CLOSING, TIME_WAIT, CLOSE_WAIT, LAST_ACK, CLOSED
};

/* Kind, sequence number, acknowledgement (0 for none) and payload. */
chan toward[2] = [ROOM] of { mtype, byte, byte, byte };

mtype:phase state[2];
byte delivered[2];	/* how many bytes the host has handed to its application */

#define LENGTH(host) ((host) == CLIENT -> REQUEST : REPLY)
#define SYN_NUMBER (10 + 40 * me)
#define FIN_NUMBER (SYN_NUMBER + LENGTH(me) + 1)
#define OPEN (state[me] == ESTABLISHED || state[me] == CLOSE_WAIT)

/* TIME_WAIT is taken to outlast the peer's attempts to get its FIN acknowledged. */
#ifdef NO_TIME_WAIT
#define WAITED_ENOUGH true	/* a mistake */
#else
#define WAITED_ENOUGH (state[1 - me] == TIME_WAIT || state[1 - me] == CLOSED)
#endif

#ifdef EARLY_FIN
#define IN_TURN (seq == due || kind == FIN && seq > due)	/* a mistake */
#else
#define IN_TURN (seq == due)
#endif

inline transmit(sort, number, content)
{
	if
	:: nfull(toward[1 - me]) -> toward[1 - me]!sort(number, due, content)
	:: full(toward[1 - me])		/* a full link drops the segment */
	fi
}

inline send(place)
{
	if
	:: place == SYN_NUMBER -> transmit(SYN, place, 0)
	:: place == FIN_NUMBER -> transmit(FIN, place, 0)
	:: else -> transmit(DATA, place, place - SYN_NUMBER)
	fi
}

inline send_next()
{
	send(next);
	next++
}

inline take_acknowledgement()
{
	if
	:: ack > oldest ->
		assert(ack <= next);
		oldest = ack;
		if
		:: state[me] == SYN_RCVD -> state[me] = ESTABLISHED
		:: state[me] == FIN_WAIT_1 && ack > FIN_NUMBER -> state[me] = FIN_WAIT_2
		:: state[me] == CLOSING && ack > FIN_NUMBER -> state[me] = TIME_WAIT
		:: state[me] == LAST_ACK && ack > FIN_NUMBER -> state[me] = CLOSED
		:: else
		fi
	:: else
	fi
}

inline take_content()
{
	if
	:: kind == SYN && state[me] == SYN_SENT -> due = seq + 1; state[me] = ESTABLISHED
	:: kind == DATA && IN_TURN ->
		due++;
		delivered[me]++;
		assert(payload == delivered[me])	/* in order, and each once */
	:: kind == FIN && IN_TURN ->
		due = seq + 1;
		assert(delivered[me] == LENGTH(1 - me));	/* nothing is missing at the end */
		if
		:: state[me] == ESTABLISHED -> state[me] = CLOSE_WAIT
		:: state[me] == FIN_WAIT_1 -> state[me] = CLOSING
		:: state[me] == FIN_WAIT_2 -> state[me] = TIME_WAIT
		fi
	:: else		/* a repeat, or ahead of its turn */
	fi
}

inline take_segment()
{
	if
	:: state[me] == LISTEN -> assert(kind == SYN); due = seq + 1; state[me] = SYN_RCVD; send_next()
	:: state[me] == SYN_RCVD && kind == SYN -> send(oldest)
	:: else ->
		take_acknowledgement();
		if
		:: kind != ACK && state[me] != CLOSED -> take_content(); transmit(ACK, 0, 0)
		:: else
		fi
	fi;
	kind = 0; seq = 0; ack = 0; payload = 0
}

proctype Host(bit me)
{
	byte oldest = SYN_NUMBER;	/* the first number that is not acknowledged */
	byte next = SYN_NUMBER;		/* the first that is not sent */
	byte due;			/* the number that the peer must send next */
	mtype kind;
	byte seq, ack, payload;

	if
	:: d_step { me == CLIENT -> state[me] = SYN_SENT; send_next() }
	:: d_step { me == SERVER -> state[me] = LISTEN }
	fi;

	do
	:: state[me] == CLOSED -> break
	:: arrive: atomic { toward[me]?kind(seq, ack, payload) -> d_step { take_segment() } }
	:: d_step { OPEN && next < FIN_NUMBER && next < oldest + WINDOW -> send_next() }
	:: d_step {	/* the application closes its stream */
		OPEN && next == FIN_NUMBER && next < oldest + WINDOW ->
		state[me] = (state[me] == ESTABLISHED -> FIN_WAIT_1 : LAST_ACK);
		send_next()
	   }
	:: d_step { oldest < next -> send(oldest) }	/* the timer may expire at any time */
	:: d_step { state[me] == TIME_WAIT && WAITED_ENOUGH -> state[me] = CLOSED }
	od
}

proctype Link(chan segments)
{
	mtype kind;
	byte seq, ack, payload;

end:	do
	:: segments?_, _, _, _		/* loss */
	:: d_step {			/* the first segment is overtaken by the others */
		len(segments) > 1 ->
		segments?kind(seq, ack, payload);
		segments!kind(seq, ack, payload);
		kind = 0; seq = 0; ack = 0; payload = 0
	   }
	od
}

init {
	atomic {
		run Host(CLIENT);
		run Host(SERVER);
		run Link(toward[CLIENT]);
		run Link(toward[SERVER])
	}
}

#define FINISHED (state[CLIENT] == CLOSED && state[SERVER] == CLOSED && \
	delivered[SERVER] == REQUEST && delivered[CLIENT] == REPLY)

ltl completes { [] (state[CLIENT] == SYN_SENT -> <> FINISHED) }
