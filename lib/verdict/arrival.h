/*
 * Whether a message that was SENT arrived. Only the log of the next hop can show that it did not.
 * The transmission header names the final queue manager, not the next, so the next hop is inferred
 * from the name of the cluster channel or of the transmission queue.
 *
 * Ask with judge_arrival, or with aftermath_arrival if the aftermath is at hand.
 */
#ifndef MQLOG_VERDICT_ARRIVAL_H
#define MQLOG_VERDICT_ARRIVAL_H

#include "verdict/clues.h"
#include "verdict/holds.h"

enum arrival_state {
    ARRIVAL_IN_DOUBT,
    ARRIVAL_SHOWN,    /* another log has it, or it was answered */
    ARRIVAL_DIVERTED, /* it was put again instead, as on the sender's own dead-letter queue */
    ARRIVAL_DISPROVED /* the next hop's log lacks it, is whole, and spans the sending */
};

enum { CHANNEL_NAME_SIZE = 20 };

struct channel_name {
    char text[CHANNEL_NAME_SIZE + 1];
};

struct sent_arrival {
    enum arrival_state state;
    enum hold doubt;            /* why it is in doubt */
    const struct log *next_log; /* the next hop's, even if of another time; or NULL */
    size_t index;               /* of the stay that shows it arrived or was diverted */
    struct channel_name channel;
};

/* The cluster channel that a transmission message is for. Empty if only its queue is known. */
struct channel_name stay_channel(const struct ledger_entry *stay);

/*
 * For a message of which no later put is found: why the input cannot show that it did not arrive,
 * or HOLD_NONE. Sets `*next_log` as above. The stay must have its note.
 */
enum hold doubt_of_loss(const struct clues *clues, const struct ledger_entry *stay,
                        const struct log **next_log);

#endif
