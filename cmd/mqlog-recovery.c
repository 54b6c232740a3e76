/* mqlog-recovery: how much log would a recovery read, and is it still there? */
#include <time.h>

#include "base/zone.h"
#include "cli/cli.h"
#include "recovery/evidence.h"

static const struct program program = {
    "mqlog-recovery", "bl:m:t:z:",
    "mqlog-recovery [-b] [-l [QMGR=]PATH]... [-m AGE] [-t TIME] [-z ZONE] [FILE ...]\n"
    "Says how much log a recovery would read, and whether it is still there. Reads z/OS job\n"
    "logs and SYSLOG, error logs, and DISPLAY CFSTATUS, LOG, QMSTATUS and QSTATUS output.\n"
    "  -b       ask only about the age of CF backups, so that no -l is needed\n"
    "  -l PATH  what exists: a log folder, a list of extents, or a print log map listing\n"
    "  -m AGE   a backup, display or listing older than this is STALE: 1800, 30m, 2h (default 1h)\n"
    "  -t TIME  now, on the log's clock: 2024-03-01T10:00:00, or end (default: local time)\n"
    "  -z ZONE  the zone of the job log's clock: Europe/Berlin, +1, -5, +5:30\n"
    "example: mqlog-recovery -H -t end -l logmap.txt joblog.txt",
    TAKES_TABLE};

static moment local_time(time_t now)
{
    struct tm local;

    tzset();
    if (!localtime_r(&now, &local))
        fault(NULL, "cannot tell the local time: give it with -t, as in -t 2024-03-01T10:00:00");
    return moment_of_date((struct date){local.tm_year + 1900, local.tm_mon + 1, local.tm_mday}) +
           local.tm_hour * HOUR + local.tm_min * MINUTE + local.tm_sec * SECOND;
}

/* Without -z, the job log's clock is taken to be this machine's. */
static void find_now(struct criteria *criteria)
{
    const time_t seconds = time(NULL);
    const moment utc = (moment)seconds * SECOND;
    const int64_t ahead = criteria->has_zone ? zone_ahead(utc) : local_time(seconds) - utc;

    if (criteria->now_source == NOW_MACHINE) {
        criteria->now = utc + ahead;
        criteria->utc_now = utc;
    } else {
        criteria->utc_now =
            criteria->now - (criteria->has_zone ? zone_ahead_of_local(criteria->now) : ahead);
    }
}

static void set_now(struct criteria *criteria, const char *argument)
{
    struct span text = span_of(argument);

    if (span_is(text, "end")) {
        criteria->now_source = NOW_END;
        return;
    }
    criteria->now_source = NOW_GIVEN;
    criteria->now = moment_take(&text);
    if (criteria->now == NO_MOMENT || (text.len && !span_is(text, "Z")))
        cli_usage_error("-t: '%s' is not end, or a time on the log's clock such as "
                        "2024-03-01T10:00:00",
                        argument);
}

static void set_zone(struct criteria *criteria, const char *argument)
{
    criteria->has_zone = true;
    if (!zone_set(argument))
        cli_give_up();
}

static struct criteria read_options(struct inventory *inventory)
{
    struct criteria criteria = {.now_source = NOW_MACHINE, .max_age = HOUR};
    const char *argument;

    for (int option; (option = cli_option(&argument));) {
        if (option == 'b')
            criteria.backups_only = true;
        else if (option == 'l')
            inventory_load(inventory, argument);
        else if (option == 't')
            set_now(&criteria, argument);
        else if (option == 'z')
            set_zone(&criteria, argument);
        else if (!duration_parse(span_of(argument), &criteria.max_age))
            cli_usage_error("-m: '%s' is not an age such as 1800, 30m or 2h", argument);
    }
    return criteria;
}

int main(int argc, char **argv)
{
    static struct evidence evidence;

    cli_start(&program, argc, argv);
    struct criteria criteria = read_options(&evidence.inventory);
    struct table *table = cli_table(FINDING_COLUMNS);

    cli_hold_report();
    for (struct source source; cli_next_source(&source); source_close(&source))
        evidence_read(&evidence, &source);
    cli_release_report();
    find_now(&criteria);
    evidence_judge(&evidence, criteria);

    for (size_t i = 0; i < evidence.findings.count; i++) {
        finding_put(&evidence.findings.items[i], table);
        if (evidence.findings.items[i].status > RECOVERY_RECOVER_NO)
            status_raise(STATUS_NO);
    }
    if (evidence.findings.count == 0 && status_now() != STATUS_FAILED)
        failure(NULL, "nothing to judge: the input names no CF structure and no log extent; add "
                      "DISPLAY CFSTATUS(*) TYPE(BACKUP) or DISPLAY QMSTATUS ALL");
    evidence_free(&evidence);
    return cli_finish();
}
