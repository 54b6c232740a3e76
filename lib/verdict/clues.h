/*
 * Clues are what can tie one message to another: ids, payloads, business keys and units of work.
 * They are noted as each row is read, and indexed once the ledger is built. Puts that rolled back
 * are left out of the index, and so are the reports that a queue manager makes by itself.
 */
#ifndef MQLOG_VERDICT_CLUES_H
#define MQLOG_VERDICT_CLUES_H

#include "mq/groups.h"
#include "verdict/stay_index.h"

/* What is kept in memory of every stay. The queue, the destination and the group are hashes. */
struct stay_clues {
    uint64_t payload; /* a digest of what lies behind the MQ headers; 0 if that is not known */
    uint32_t queue;
    uint32_t destination; /* of a dead letter or a transmission message; else its queue */
    uint32_t group;       /* 0 if it is no segment, and in no group */
    bool is_dead_letter;
};

/* How late in one log a put could have escaped the index. 0 if none could. */
struct blind_places {
    uint64_t missing;    /* the last pos at which a put, or its MsgId, could be missing */
    uint64_t unreadable; /* that of the last damaged put, whose keys may not have been found */
};

/* All zeros is ready for clues_note. */
struct clues {
    bool has_only_msgids; /* an option: enough to follow a message across channels */
    struct unpacked_row message;

    struct ledger *ledger;
    struct stay_clues *stays; /* one for each entry of the ledger */
    struct stay_index index;
    struct blind_places *blind; /* one for each log */
    struct map first_arrivals;  /* see clues_show_earlier_arrival */
};

void clues_note(struct clues *clues, struct buf *note, const struct row *row);
void clues_index(struct clues *clues, struct ledger *ledger);
void clues_free(struct clues *clues);

/* Whether `log` shows a message arriving that left the stay's queue before it. */
bool clues_show_earlier_arrival(const struct clues *clues, const struct ledger_entry *stay,
                                const struct log *log);

/* Stands for the digest of an empty payload. Real digests are odd, and 0 means "not known". */
enum { EMPTY_PAYLOAD = 2 };

/* Adds the digest of a message's payload to its note, if the ledger will not have it anyway. */
void payload_note(struct buf *note, const struct row *row, struct unpacked_row *scratch);

/* That digest, from a stay that has its note. 0 if the payload is not all there. */
uint64_t stay_payload(const struct ledger_entry *stay);

/* False if the stay is no segment, and in no group. It must have its note. */
bool stay_position(const struct ledger_entry *stay, struct group_position *position);

/*
 * The ids that the sender gave the message. For a transmission message, these are the ids of the
 * original inside it. own_correlid needs the stay's note.
 */
const char *own_msgid(const struct ledger_entry *stay);
void own_correlid(const struct ledger_entry *stay, char correlid[ID_SIZE]);

/* What the index holds stays under, besides hash_of_id and hash_of_txn. */
uint64_t hash_of_key(struct span escaped);
uint64_t hash_with_payload(uint64_t hash, const struct stay_clues *stay);

#endif
