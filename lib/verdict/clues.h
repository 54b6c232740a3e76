/*
 * What ties one message to another: ids, payloads, keys and units of work. They are noted as each
 * row is read, and indexed once the ledger is built. Puts that rolled back are left out, and so are
 * the reports that a queue manager makes by itself.
 */
#ifndef MQLOG_VERDICT_CLUES_H
#define MQLOG_VERDICT_CLUES_H

#include "mq/groups.h"
#include "verdict/stay_index.h"

/* What must be known of a stay without its note. The names and the group are hashes. */
struct stay_clues {
    uint64_t payload; /* a digest of what lies behind the MQ headers; 0 if that is not known */
    uint32_t queue;
    uint32_t destination; /* of a dead letter or a transmission message; else its queue */
    uint32_t group;       /* 0 if it is no segment, and in no group */
    bool is_dead_letter;
};

/* For each log, the last place where a put could be missing, and where one could not be read. */
struct blind_places {
    uint64_t missing, unreadable;
};

/* All zeros is ready for clues_note. */
struct clues {
    bool has_only_msgids; /* an option: enough to follow a message across channels */
    struct unpacked_row message;

    struct ledger *ledger;
    struct stay_clues *stays; /* one for each entry of the ledger */
    struct stay_index index;
    struct blind_places *blind;
};

void clues_note(struct clues *clues, struct buf *note, const struct row *row);
void clues_index(struct clues *clues, struct ledger *ledger);
void clues_free(struct clues *clues);

/* The digests of bytes are all odd. */
enum { EMPTY_PAYLOAD = 2 };

/* Adds the digest of a message's payload to its note, if the ledger will not have it anyway. */
void payload_note(struct buf *note, const struct row *row, struct unpacked_row *scratch);

/* That digest, from a stay that has its note. 0 if the payload is not all there. */
uint64_t stay_payload(const struct ledger_entry *stay);

/* False if the stay is no segment, and in no group. It must have its note. */
bool stay_position(const struct ledger_entry *stay, struct group_position *position);

/* A transmission message stands for the original inside it. The second needs the stay's note. */
const char *own_msgid(const struct ledger_entry *stay);
void own_correlid(const struct ledger_entry *stay, char correlid[ID_SIZE]);

/* What the index holds stays under, besides hash_of_id and hash_of_txn. */
uint64_t hash_of_key(struct span escaped);
uint64_t hash_with_payload(uint64_t hash, const struct stay_clues *stay);

#endif
