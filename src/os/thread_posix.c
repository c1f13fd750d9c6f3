#include "os/thread.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    TRIES_BEFORE_SLEEP = 2000
};

struct monitor {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
};

struct monitor *monitor_create(void) {
    struct monitor *monitor = malloc(sizeof *monitor);
    if (monitor)
        *monitor = (struct monitor){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    return monitor;
}

void monitor_destroy(struct monitor *monitor) {
    if (!monitor)
        return;
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->mutex);
    free(monitor);
}

/* Most locks are held for less time than it takes to sleep and be woken. Windows' own spin too. */
void monitor_enter(struct monitor *monitor) {
    for (int tries = 0; tries < TRIES_BEFORE_SLEEP; tries++)
        if (pthread_mutex_trylock(&monitor->mutex) == 0)
            return;
    pthread_mutex_lock(&monitor->mutex);
}

void monitor_leave(struct monitor *monitor) {
    pthread_mutex_unlock(&monitor->mutex);
}

void monitor_wait(struct monitor *monitor) {
    pthread_cond_wait(&monitor->changed, &monitor->mutex);
}

void monitor_wake_all(struct monitor *monitor) {
    pthread_cond_broadcast(&monitor->changed);
}

struct job {
    void (*work)(void *shared);
    void *shared;
};

static void *run_job(void *argument) {
    const struct job *job = argument;
    job->work(job->shared);
    return NULL;
}

/* The C library reserves up to 128 MiB of addresses for each thread's heap, which counts against `ulimit -v`. */
static size_t affordable_workers(size_t count) {
    struct rlimit addresses;
    if (getrlimit(RLIMIT_AS, &addresses) != 0 || addresses.rlim_cur == RLIM_INFINITY)
        return count;
    rlim_t most = addresses.rlim_cur / ((rlim_t)256 << 20);
    return most < count ? (size_t)most : count;
}

void thread_run_workers(size_t count, void (*work)(void *shared), void *shared) {
    count = affordable_workers(count);
    struct job job = {work, shared};
    pthread_t *threads = count > 1 ? calloc(count - 1, sizeof *threads) : NULL;
    size_t started = 0;
    while (threads && started < count - 1 && pthread_create(&threads[started], NULL, run_job, &job) == 0)
        started++;
    work(shared);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    free(threads);
}

size_t thread_job_count(size_t asked) {
    cpu_set_t allowed;
    return asked ? asked : sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}
