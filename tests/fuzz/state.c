/*
 * The state of an audit trail, without its last line: the right sum is added, or no changed input
 * would get past it. A state is refused, or else what is saved of it loads and is saved the same.
 */
#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

#include "audit/trail.h"
#include "target.h"

enum { REFUSED = 2 };

static void add_sum(struct buf *state)
{
    const struct sha256_sum sum = sha256_of(buf_span(state));

    buf_add_string(state, "sha256\t");
    sha256_sum_add(state, sum);
    buf_add_char(state, '\n');
}

/* Does what a run without new records would, were it to write its state. */
static struct buf load_and_save(struct span state)
{
    struct audit_trail trail = {0};
    struct ledger ledger = {0};
    struct log log = {0};
    struct model model = {0};
    struct spool written = {.memory_limit = 16 * MIB};
    struct ledger_entry entry;
    struct state_file file;
    struct source source;
    struct buf saved = {0};

    ledger_watch(&ledger, &log, &model);
    source_open_memory(&source, "state", state);
    trail_load(&trail, &ledger, &source);
    source_close(&source);

    trail.files[RUN_STATE].sink.spool = &written;
    free(trail_save(&trail, &ledger, &file));
    sink_flush(file.out);
    buf_add(&saved, spool_view(&written, 0, (size_t)written.end));
    buf_add_string(&saved, "sums\n");
    add_sum(&saved);

    model_finish(&model, WHY_NONE);
    for (size_t i = 0; i < ledger_count(&ledger); i++)
        ledger_read(&ledger, i, &entry);
    buf_free(&file.line);
    spool_free(&written);
    model_free(&model);
    ledger_free(&ledger);
    trail_free(&trail);
    return saved;
}

static void exit_at_fault(const struct notice *notice, const char *format, va_list args)
{
    (void)format;
    (void)args;
    if (notice->severity == SEVERITY_FAULT)
        _exit(REFUSED);
}

/* A refusal ends the process, so a child tries first. A crash there comes again in the parent. */
static bool is_refused(struct span state)
{
    const pid_t child = fork();
    int status;

    if (child == 0) {
        notice_listen(exit_at_fault);
        load_and_save(state);
        _exit(0);
    }
    REQUIRE(child > 0);
    while (waitpid(child, &status, 0) != child)
        REQUIRE(errno == EINTR);
    return WIFEXITED(status) && WEXITSTATUS(status) == REFUSED;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buf state = {0};

    buf_add(&state, span_at(data, size));
    add_sum(&state);
    if (!is_refused(buf_span(&state))) {
        struct buf once = load_and_save(buf_span(&state));
        struct buf twice = load_and_save(buf_span(&once));

        REQUIRE(span_equal(buf_span(&once), buf_span(&twice)));
        buf_free(&once);
        buf_free(&twice);
    }
    buf_free(&state);
    return 0;
}
