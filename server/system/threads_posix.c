#include "system/threads.h"

#include "base/pool.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>
#include <time.h>

struct lock {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
};

struct lock *lock_create(void) {
    struct lock *lock = must(malloc(sizeof *lock));
    *lock = (struct lock){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    return lock;
}

void lock_enter(struct lock *lock) {
    (void)pthread_mutex_lock(&lock->mutex);
}

void lock_leave(struct lock *lock) {
    (void)pthread_mutex_unlock(&lock->mutex);
}

static struct timespec timespec_of(int64_t milliseconds) {
    return (struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000};
}

void lock_wait(struct lock *lock, unsigned milliseconds) {
    struct timespec end = timespec_of(time_steady() + milliseconds);
    (void)pthread_cond_clockwait(&lock->condition, &lock->mutex, CLOCK_MONOTONIC, &end);
}

void lock_wake_all(struct lock *lock) {
    (void)pthread_cond_broadcast(&lock->condition);
}

struct start {
    void (*work)(void *argument);
    void *argument;
};

static void *run(void *given) {
    struct start start = *(struct start *)given;
    free(given);
    start.work(start.argument);
    return NULL;
}

static bool create(pthread_t *thread, void (*work)(void *argument), void *argument) {
    const size_t stack_size = (size_t)4 << 20;
    struct start *start = must(malloc(sizeof *start));
    *start = (struct start){work, argument};
    pthread_attr_t attributes;
    (void)pthread_attr_init(&attributes);
    (void)pthread_attr_setstacksize(&attributes, stack_size);
    bool is_created = pthread_create(thread, &attributes, run, start) == 0;
    (void)pthread_attr_destroy(&attributes);
    if (!is_created)
        free(start);
    return is_created;
}

void thread_start(void (*work)(void *argument), void *argument) {
    pthread_t thread;
    (void)must(create(&thread, work, argument) ? &thread : NULL);
    (void)pthread_detach(thread);
}

/* It lasts, because a worker dies with the thread that started it. */
struct companion {
    sem_t asked;
    sem_t done;
    struct start task;
};

static void await(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0)
        continue;
}

static void accompany(void *given) {
    for (struct companion *companion = given;; (void)sem_post(&companion->done)) {
        await(&companion->asked);
        companion->task.work(companion->task.argument);
    }
}

bool thread_run_with_room(void (*work)(void *argument), void *argument) {
    static _Thread_local struct companion *companion;
    if (!companion) {
        pthread_t thread;
        companion = must(malloc(sizeof *companion));
        (void)sem_init(&companion->asked, 0, 0);
        (void)sem_init(&companion->done, 0, 0);
        if (!create(&thread, accompany, companion)) {
            free(companion);
            companion = NULL;
            return false;
        }
    }
    companion->task = (struct start){work, argument};
    (void)sem_post(&companion->asked);
    await(&companion->done);
    return true;
}

void thread_sleep(unsigned milliseconds) {
    struct timespec span = timespec_of(milliseconds);
    (void)nanosleep(&span, NULL);
}

size_t thread_processors(void) {
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? (size_t)CPU_COUNT(&set) : 1;
}

static int64_t read_clock(clockid_t clock) {
    struct timespec now = {0};
    (void)clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int64_t time_now(void) {
    return read_clock(CLOCK_REALTIME);
}

int64_t time_steady(void) {
    return read_clock(CLOCK_MONOTONIC);
}

bool time_split(int64_t time, struct tm *parts) {
    return gmtime_r(&(time_t){time / 1000}, parts) != NULL;
}

int64_t time_of_date(int year, int month, int day) {
    return (int64_t)timegm(&(struct tm){.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day}) * 1000;
}
