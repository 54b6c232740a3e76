#include "overview/waits.h"

#define LEAST_LATE (30 * SECOND)
#define RATE_PERIOD (5 * MINUTE)

enum { TIMES_USUAL = 3, FEWEST_SAMPLES = 4 };

/*
 * The next wait to be sampled is that of the first message to come after this one was got. So a
 * stall gives one sample, however much of the night it takes, and does not become the usual.
 */
void waits_learn(struct waits *waits, struct wait wait)
{
    if (wait_length(wait) > waits->longest)
        waits->longest = wait_length(wait);
    if (wait.end == WAIT_GOT &&
        (waits->sample.offered == 0 || wait.ready >= waits->sampled_until)) {
        sample_offer(&waits->sample, wait_length(wait));
        waits->sampled_until = wait.got;
    }
}

/*
 * Three quarters of the sample are ordinary waits. A busy consumer makes longer ones by chance, and
 * those tail off evenly, while a stall stands far apart. So the limit also rises with each longer
 * wait that is within the limit so far, up to the 95th percentile.
 */
static int64_t limit_of_ordinary(struct sample *sample)
{
    const int64_t quartile = sample_percentile(sample, 75), top = sample_percentile(sample, 95);
    int64_t limit = LEAST_LATE;

    for (size_t i = 0; i < sample->values.count; i++) {
        const int64_t wait = sample->values.items[i]; /* they are sorted now */

        if (wait > quartile && (wait > limit || wait > top))
            break;
        if (TIMES_USUAL * wait > limit)
            limit = TIMES_USUAL * wait;
    }
    return limit;
}

bool waits_settle(struct waits *waits)
{
    if (waits->sample.offered >= FEWEST_SAMPLES)
        waits->late = limit_of_ordinary(&waits->sample);
    if (waits->longest < 2 * waits->late)
        waits->late = 0;
    return waits->late != 0;
}

static void end_run(struct waits *waits)
{
    if (waits->run.count)
        *ARRAY_PUSH(waits->runs) = waits->run;
    waits->run = (struct late_run){0};
}

static void pass_time(struct waits *waits, moment now)
{
    const int64_t period = now / RATE_PERIOD;

    for (size_t i = 0; i < COUNT_OF(waits->recent) && waits->period < period; i++) {
        waits->recent[2] = waits->recent[1];
        waits->recent[1] = waits->recent[0];
        waits->recent[0] = 0;
        waits->period++;
    }
    if (waits->period < period)
        waits->period = period;
}

/* Messages that go on waiting while a later one is got were passed over, as by a selector. */
static void add_prompt(struct waits *waits, struct wait wait)
{
    struct late_run *run = &waits->run;
    const bool were_all_passed_over =
        run->count == run->waiting || run->first_got > wait.got + waits->late;
    const uint64_t passed_over = were_all_passed_over ? run->count : run->waiting;

    if (passed_over > waits->most_passed_over)
        waits->most_passed_over = passed_over;
    run->count -= passed_over;
    run->waiting = 0;
    end_run(waits);
    waits->follows_unknown = false;
    sample_offer(&waits->prompt, wait_length(wait));
    waits->recent[0]++;
}

static void add_late(struct waits *waits, struct wait wait)
{
    struct late_run *run = &waits->run;

    if (run->count && run->waiting == 0 && wait.ready > run->until)
        end_run(waits);
    if (run->count++ == 0) {
        run->from = run->until = wait.ready;
        run->first_got = NEVER;
        run->is_first = waits->prompt.offered == 0;
        run->is_partial = waits->follows_unknown;
        run->rate_before = (double)waits->recent[2] / (double)RATE_PERIOD;
    }
    if (wait.end == WAIT_GOES_ON) {
        if (run->waiting++ == 0)
            run->waiting_from = wait.ready;
        return;
    }
    if (run->first_got == NEVER)
        run->from = wait.ready;
    if (wait.got < run->first_got)
        run->first_got = wait.got;
    if (wait.got > run->until) {
        run->until = wait.got;
        run->was_purged = wait.end == WAIT_PURGED;
    }
    if (wait_length(wait) >= wait_length(run->worst)) {
        run->worst = wait;
        run->count_to_worst = run->count;
    }
}

/* The last messages to join a backlog are got soon, so they come after its run has ended. */
static void note_depth(struct waits *waits, moment now, uint64_t depth)
{
    struct late_run *run = waits->run.count || waits->runs.count == 0
                               ? &waits->run
                               : &waits->runs.items[waits->runs.count - 1];

    if (run->count && depth > run->depth && (run->waiting || now <= run->until))
        run->depth = depth;
}

void waits_add(struct waits *waits, struct wait wait, uint64_t depth)
{
    pass_time(waits, wait.ready);
    if (wait_length(wait) > waits->late)
        add_late(waits, wait);
    note_depth(waits, wait.ready, depth);
    if (wait_length(wait) <= waits->late && wait.end == WAIT_GOT)
        add_prompt(waits, wait);
}

void waits_add_unknown(struct waits *waits)
{
    waits->follows_unknown = waits->run.is_partial = true;
}

void waits_finish(struct waits *waits)
{
    end_run(waits);
}

void waits_free(struct waits *waits)
{
    sample_free(&waits->sample);
    sample_free(&waits->prompt);
    free(waits->runs.items);
}
