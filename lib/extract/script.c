#include "extract/script.h"

#include <inttypes.h>

#include "base/hex.h"
#include "extract/script_text.h"

struct script_file *script_add_file(struct reload_script *script)
{
    return *ARRAY_PUSH(script->files) = memory_zeroed(1, sizeof(struct script_file));
}

/*
 * Journals outlive releases, so this must never change. Headers are left out of the body, since a
 * message has its properties in an MQRFH2 in an unload file but not in a log. A message that is
 * loaded with an MQDLH keeps them all: parking it on a queue is not delivering it.
 */
static struct sha256_sum digest_of(const struct replay_candidate *candidate)
{
    const struct unpacked_row *message = &candidate->message;
    const struct chain *chain = &message->chain;
    const bool keeps_headers =
        chain->problem || chain->count == 0 || chain->headers[0].kind == HEADER_DLH;
    const struct sha256_sum body = keeps_headers ? candidate->sum : sha256_of(chain->payload);
    struct sha256 sha;

    sha256_begin(&sha);
    sha256_add(&sha, KEY_OF(message->md.msgid));
    sha256_add(&sha, span_unpadded(KEY_OF(message->md.put_date)));
    sha256_add(&sha, span_unpadded(KEY_OF(message->md.put_time)));
    sha256_add(&sha, KEY_OF(body));
    return sha256_end(&sha);
}

/* A digest is listed once for a queue manager, or the folder would refuse its own second copy. */
void script_add_message(struct reload_script *script, struct script_file *file,
                        const struct replay_candidate *candidate, bool is_for_journal)
{
    file->messages++;
    if (!is_for_journal)
        return;
    const struct sha256_sum digest = digest_of(candidate);

    buf_set(&script->key, KEY_OF(digest));
    buf_add(&script->key, buf_span(&file->qmgr));
    if (map_find(&script->digests, buf_span(&script->key)))
        return;
    map_add(&script->digests, buf_span(&script->key), 0);
    buf_add(&file->digests, SPAN("#message "));
    sha256_sum_add(&file->digests, digest);
    buf_add_char(&file->digests, ' ');
    hex_add(&file->digests, KEY_OF(candidate->message.md.msgid), HEX_LOWER);
    buf_add_char(&file->digests, '\n');
}

void script_count_held(struct reload_script *script, struct span reason)
{
    ++*(uint64_t *)map_obtain(&script->held, reason, sizeof(uint64_t));
}

/* Inside single quotes nothing is special but the quote. */
static void add_quoted(struct buf *out, const char *before, struct span word)
{
    buf_printf(out, "%s'", before);
    for (size_t i = 0; i < word.len; i++)
        buf_add(out, word.ptr[i] == '\'' ? SPAN("'\\''") : span_part(word, i, 1));
    buf_add_char(out, '\'');
}

static void add_account(struct buf *out, const struct reload_script *script)
{
    uint64_t written = 0, held = 0;

    for (size_t i = 0; i < script->files.count; i++)
        written += script->files.items[i]->messages;
    MAP_EACH (count, &script->held, uint64_t)
        held += *count;
    buf_printf(out,
               "account() {\n    echo '%" PRIu64 " message(s) given: %" PRIu64 " written, %" PRIu64
               " held back'\n",
               written + held, written, held);
    MAP_EACH (count, &script->held, uint64_t) {
        buf_printf(out, "    held %" PRIu64, *count);
        add_quoted(out, " ", map_key(count));
        buf_add_char(out, '\n');
    }
    buf_add_string(out, "}\n\n");
}

static void add_file_list(struct buf *out, const struct reload_script *script)
{
    buf_add_string(out, "each_file() {\n    :\n");
    for (size_t i = 0; i < script->files.count; i++) {
        const struct script_file *file = script->files.items[i];

        add_quoted(out, "    consider \"$1\" ", buf_span(&file->name));
        add_quoted(out, " ", buf_span(&file->queue));
        buf_printf(out, " %" PRIu64 " '%" PRIu32 " %" PRIu64 "' %s", file->messages, file->sum.crc,
                   file->sum.size, file->digests.len ? "yes" : "no");
        add_quoted(out, " ", buf_span(&file->qmgr));
        buf_add_char(out, '\n');
    }
    buf_add_string(out, "}\n\n");
}

void script_write(struct reload_script *script, struct span only_qmgr)
{
    struct sink *out = &script->out.sink;

    script_text_add_functions(&out->pending);
    add_account(&out->pending, script);
    add_quoted(&out->pending, "meant_for=", only_qmgr);
    buf_add_string(&out->pending, "\n\n");
    add_file_list(&out->pending, script);
    script_text_add_steps(&out->pending);
    for (size_t i = 0; i < script->files.count; i++) {
        struct script_file *file = script->files.items[i];

        buf_printf(&out->pending, "#file %s\n", buf_string(&file->name));
        sink_write(out, buf_span(&file->digests));
    }
    sink_write(out, SPAN("#end\n"));
}

void script_free(struct reload_script *script)
{
    for (size_t i = 0; i < script->files.count; i++) {
        struct script_file *file = script->files.items[i];

        buf_free(&file->name);
        buf_free(&file->queue);
        buf_free(&file->qmgr);
        buf_free(&file->digests);
        free(file);
    }
    free(script->files.items);
    outfile_free(&script->out);
    map_free(&script->held);
    map_free(&script->digests);
    buf_free(&script->key);
}
