/* mqlog-recovery: how much log would a recovery read, and is it still there? */
#include <time.h>

#include "base/zone.h"
#include "cli/cli.h"
#include "recovery/evidence.h"

static const struct program program = {
    "mqlog-recovery", "l:m:t:z:",
    "mqlog-recovery [-l [QMGR=]PATH]... [-m AGE] [-t TIME] [-z ZONE] [FILE ...]\n"
    "Says how much log a recovery would read, and whether it is still there. Reads z/OS job\n"
    "logs and SYSLOG, error logs, and DISPLAY CFSTATUS, LOG, QMSTATUS and QSTATUS output.\n"
    "  -l PATH  what exists: a log folder, a list of extents, or a print log map listing\n"
    "  -m AGE   a CF backup older than this is STALE: 1800, 30m, 2h (default 1h)\n"
    "  -t TIME  now, on the log's clock: 2024-03-01T10:00:00, or end (default: local time)\n"
    "  -z ZONE  how far the job log's clock is ahead of UTC: +1, -5, +5:30\n"
    "example: mqlog-recovery -H -t end -l logmap.txt joblog.txt",
    TAKES_TABLE};

static moment local_now(void)
{
    const time_t now = time(NULL);
    struct tm local;

    tzset();
    if (!localtime_r(&now, &local))
        fault(NULL, "cannot tell the local time: give -t");
    return moment_of_date((struct date){local.tm_year + 1900, local.tm_mon + 1, local.tm_mday}) +
           local.tm_hour * HOUR + local.tm_min * MINUTE + local.tm_sec * SECOND;
}

static void set_now(struct question *question, const char *argument)
{
    struct span text = span_of(argument);

    if (span_is(text, "end")) {
        question->now_source = NOW_END;
        return;
    }
    question->now_source = NOW_GIVEN;
    question->now = moment_take(&text);
    if (question->now == NO_MOMENT || (text.len && !span_is(text, "Z")))
        cli_usage_error("-t: '%s' is not end, or a time on the log's clock such as "
                        "2024-03-01T10:00:00",
                        argument);
}

static void set_zone(struct question *question, const char *argument)
{
    if (!zone_parse_offset(span_of(argument), &question->zone))
        cli_usage_error("-z: '%s' is not a zone such as +1, -5 or +5:30", argument);
}

static struct question read_options(struct inventory *inventory)
{
    struct question question = {.now_source = NOW_MACHINE, .max_age = HOUR, .zone = NO_MOMENT};
    const char *argument;

    for (int option; (option = cli_option(&argument));) {
        if (option == 'l')
            inventory_load(inventory, argument);
        else if (option == 't')
            set_now(&question, argument);
        else if (option == 'z')
            set_zone(&question, argument);
        else if (!duration_parse(span_of(argument), &question.max_age))
            cli_usage_error("-m: '%s' is not an age such as 1800, 30m or 2h", argument);
    }
    return question;
}

int main(int argc, char **argv)
{
    static struct evidence evidence;

    cli_start(&program, argc, argv);
    struct question question = read_options(&evidence.inventory);
    struct table *table = cli_table(FINDING_COLUMNS);

    cli_hold_report();
    for (struct source source; cli_next_source(&source); source_close(&source))
        evidence_read(&evidence, &source);
    cli_release_report();
    if (question.now_source == NOW_MACHINE)
        question.now = local_now();
    evidence_judge(&evidence, &question);

    for (size_t i = 0; i < evidence.findings.count; i++) {
        finding_put(&evidence.findings.items[i], table);
        if (evidence.findings.items[i].verdict != VERDICT_OK)
            status_raise(STATUS_NO);
    }
    if (evidence.findings.count == 0 && status_now() != STATUS_FAILED)
        failure(NULL, "nothing to judge: the input names no CF structure and no log extent; add "
                      "DISPLAY CFSTATUS(*) TYPE(BACKUP) or DISPLAY QMSTATUS ALL");
    evidence_free(&evidence);
    return cli_finish();
}
