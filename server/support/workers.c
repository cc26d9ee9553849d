#include "support/workers.h"

#include <pthread.h>
#include <stdlib.h>

struct bl_workers {
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    bl_job *first; /**< Of the owner whose turn it is. */
    int waiting_jobs, idle_threads;
    bool is_stopping;
    int thread_count, most_threads;
    pthread_t threads[];
};

bl_workers *bl_workers_create(int most_threads) {
    bl_workers *workers = calloc(1, sizeof *workers + (size_t)most_threads * sizeof workers->threads[0]);
    if (workers) {
        pthread_mutex_init(&workers->lock, NULL);
        pthread_cond_init(&workers->has_work, NULL);
        workers->most_threads = most_threads;
    }
    return workers;
}

/** Puts `job`, and those that follow it up to `last`, behind its owner's. A new owner goes behind all others. */
static void enqueue(bl_workers *workers, bl_job *job, bl_job *last) {
    bl_job **place = &workers->first;
    while (*place && (*place)->owner != job->owner)
        place = &(*place)->next_owner;
    job->next_owner = NULL;
    if (*place)
        (*place)->last->next = job;
    else
        *place = job;
    (*place)->last = last;
}

static void *work(void *argument) {
    bl_workers *workers = argument;
    pthread_mutex_lock(&workers->lock);
    while (workers->first || !workers->is_stopping) {
        bl_job *job = workers->first;
        if (!job) {
            workers->idle_threads++;
            pthread_cond_wait(&workers->has_work, &workers->lock);
            workers->idle_threads--;
            continue;
        }
        workers->first = job->next_owner;
        if (job->next)
            enqueue(workers, job->next, job->last);
        workers->waiting_jobs--;
        pthread_mutex_unlock(&workers->lock);
        job->run(job->context);
        pthread_mutex_lock(&workers->lock);
    }
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

bool bl_workers_add(bl_workers *workers, bl_job *job) {
    pthread_mutex_lock(&workers->lock);
    if (!workers->is_stopping && workers->waiting_jobs >= workers->idle_threads &&
        workers->thread_count < workers->most_threads)
        workers->thread_count += pthread_create(&workers->threads[workers->thread_count], NULL, work, workers) == 0;
    bool accepted = !workers->is_stopping && workers->thread_count > 0;
    if (accepted) {
        job->next = NULL;
        enqueue(workers, job, job);
        workers->waiting_jobs++;
    }
    pthread_mutex_unlock(&workers->lock);
    if (accepted)
        pthread_cond_signal(&workers->has_work);
    return accepted;
}

void bl_workers_stop(bl_workers *workers) {
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    int running = workers->is_stopping ? 0 : workers->thread_count;
    workers->is_stopping = true;
    pthread_cond_broadcast(&workers->has_work);
    pthread_mutex_unlock(&workers->lock);
    for (int i = 0; i < running; i++)
        pthread_join(workers->threads[i], NULL);
}

void bl_workers_destroy(bl_workers *workers) {
    if (!workers)
        return;
    bl_workers_stop(workers);
    pthread_cond_destroy(&workers->has_work);
    pthread_mutex_destroy(&workers->lock);
    free(workers);
}
