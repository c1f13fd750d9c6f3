/* stuck_reader LOG COUNT: prints the records of an event log, whose first reader waits for good after COUNT of them. */
#include "os/event_log.h"
#include "os/file.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int forks;
static long records_left;

static void count_fork(void) {
    forks++;
}

static bool wants(const char *provider, struct optional id) {
    (void)provider;
    (void)id;
    while (forks == 1 && !records_left)
        pause();
    records_left--;
    return true;
}

static bool print(void *user, const char *xml) {
    (void)user;
    return puts(xml) >= 0;
}

int main(int count, char **arguments) {
    struct file_view file;
    if (count != 3 || pthread_atfork(count_fork, NULL, NULL) != 0 || file_map(arguments[1], &file) != FILE_OK)
        return EXIT_FAILURE;
    records_left = strtol(arguments[2], NULL, 10);
    struct event_log_visitor visitor = {wants, print, .jobs = 1};
    bool is_whole = event_log_read(arguments[1], file.bytes, &visitor) == EVENT_LOG_WHOLE;
    printf("%s, and %s was stuck\n", is_whole ? "whole" : "not whole", forks > 1 ? "one" : "none");
    file_close(&file);
    return EXIT_SUCCESS;
}
