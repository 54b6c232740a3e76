/*
 * The text in which a run leaves its state for the next. A line is its kind and then key=value
 * fields, with tabs between. The last line has the SHA-256 of the others.
 *
 * The same calls write and read it, so the two cannot drift apart: each field's function takes the
 * value to write, and returns it, or else the value that it read. A field that is zero, empty or
 * not known is left out. A later release may therefore add fields, but never reorder them.
 */
#ifndef MQLOG_AUDIT_STATE_FILE_H
#define MQLOG_AUDIT_STATE_FILE_H

#include "base/sha256.h"
#include "base/sink.h"
#include "base/source.h"
#include "log/facts.h"

/* Set one of the first two members, zero the rest, and call state_start. */
struct state_file {
    struct sink *out;
    struct source *in;

    const char *prefix;       /* goes before each key */
    struct buf line;          /* being written */
    struct span kind, fields; /* what is left of the line being read */
    struct sha256 sha;
};

void state_start(struct state_file *file);

/* Writes or checks the last line. Like any flaw in the file, a wrong sum is a fault. */
void state_finish(struct state_file *file);
_Noreturn void state_is_damaged(const struct state_file *file);

/* Whether the line to be read is of this kind. */
bool state_has(const struct state_file *file, const char *kind);

/* A span that was read is good until the end of its line. */
void state_begin_line(struct state_file *file, const char *kind);
void state_end_line(struct state_file *file);

/* For a reader that does not want every line. */
void state_skip_to(struct state_file *file, const char *kind);

/* audit/snapshot.c calls these through its FIELD macro, which pastes their names together. */
struct span state_text(struct state_file *file, const char *key, struct span escaped);
void state_buf(struct state_file *file, const char *key, struct buf *escaped);
uint64_t state_u64(struct state_file *file, const char *key, uint64_t value);
uint32_t state_u32(struct state_file *file, const char *key, uint32_t value);
bool state_flag(struct state_file *file, const char *key, bool value);
moment state_time(struct state_file *file, const char *key, moment value);
enum why state_why(struct state_file *file, const char *key, enum why value);
enum outcome state_outcome(struct state_file *file, const char *key, enum outcome value);
enum op state_op(struct state_file *file, const char *key, enum op value);
void state_id(struct state_file *file, const char *key, char id[ID_SIZE]);
void state_ids(struct state_file *file, struct message_ids *ids);

#endif
