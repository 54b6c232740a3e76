#include "cli/progress.h"

#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "cli/error_line.h"

static struct {
    moment started, shown;
    uint64_t total, in_earlier_files, in_this_file;
    size_t file;
} run;

static moment now(void)
{
    struct timespec time = {0};

    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * SECOND + time.tv_nsec / 1000;
}

static bool add_size(const char *path)
{
    struct stat status;

    if ((strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0 ||
        !S_ISREG(status.st_mode))
        return false;
    run.total += (uint64_t)status.st_size;
    return true;
}

bool progress_start(const struct file_list *files)
{
    bool known = true;

    for (size_t i = 0; known && i < files->all.count; i++)
        known = add_size(files->all.items[i].path);
    if (!known)
        run.total = 0;
    run.started = now();
    return isatty(STDERR_FILENO) == 1;
}

void progress_describe(char *text, size_t size, uint64_t done, uint64_t total, int64_t elapsed)
{
    text[0] = '\0';
    if (elapsed < 2 * SECOND)
        return;
    const double megabytes = (double)done / 1e6, rate = (double)done / (double)elapsed;

    if (total < done || done == 0) {
        snprintf(text, size, "%.0f MB, %.1f MB/s", megabytes, rate);
        return;
    }
    const double seconds = (double)(total - done) / rate / 1e6;
    const unsigned long left = seconds < 1e9 ? (unsigned long)seconds : 1000000000;

    snprintf(text, size, "%.0f of %.0f MB, %u%%, %.1f MB/s, %lu:%02lu left", megabytes,
             (double)total / 1e6, (unsigned)(100 * done / total), rate, left / 60, left % 60);
}

void progress_update(size_t file, uint64_t bytes)
{
    const moment time = now();
    char text[128];

    if (file != run.file)
        run.in_earlier_files += run.in_this_file;
    run.file = file;
    run.in_this_file = bytes;
    if (time - run.shown < SECOND / 4)
        return;
    run.shown = time;
    progress_describe(text, sizeof text, run.in_earlier_files + bytes, run.total,
                      time - run.started);
    if (text[0])
        error_line_show_briefly(text);
}
