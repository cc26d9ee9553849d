/*
 * The loader goes round its stages: it gets the manifest when it must, folds commits into the mirror, downloads what
 * that lacks, builds a library and offers it. A build may show that more files are needed, such as a graph's model and
 * then that model's buffers, and it then goes back to downloading. For a published channel there are no commits, and
 * the follower brings each manifest.
 */
#include "link/network/loader.h"

#include "base/limits.h"
#include "base/number.h"
#include "link/network/cache.h"
#include "link/network/downloads.h"
#include "link/network/follower.h"
#include "link/network/revisions.h"
#include "link/network/uploads.h"

#include <stdio.h>
#include <string.h>

/* A file that is ahead is waited for no longer than this many seconds, in case its download was damaged. */
static const double PATIENCE = 3;

typedef enum stage { STARTING, IDLE, GETTING_MANIFEST, FOLDING, DOWNLOADING, BUILDING, BUILDING_TRIAL } stage;

struct bl_loader {
    bl_network *network;
    stage stage;
    bl_mirror mirror;
    bl_mail *commits;    /**< Not yet folded in. */
    bool is_behind;      /**< The mirror has what the game has not been offered. */
    bool needs_manifest; /**< Commits are then of no use. */
    bool is_offline;     /**< The mirror is the cache's: the server has not been heard from. */
    double deadline;     /**< When the manifest is next fetched, if it is needed or the mirror is still behind. */
    double pause;

    bl_host_request manifest;
    bl_follower follower;
    bl_buffer last_built; /**< The last library's manifest, while the mirror is at another published release. */
    bl_downloads downloads;
    bl_library *empty; /**< What the first library is built from. */
    bl_library_build *build;
    bl_revisions revisions;

    bl_mail *trial, *next_trial; /**< The `try` in force, and one that waits for the commits before it. */
    uint64_t trial_count;

    bl_uploads uploads;
};

/** Ends a round. After a failure the next one starts from the manifest, later each time. */
static void rest(bl_loader *loader, bool has_failed) {
    const bl_host *host = &loader->network->host;
    if (loader->is_offline) {
        loader->is_behind = false;
    } else if (loader->network->is_published) {
        loader->is_behind = has_failed;
        bl_follower_end_round(&loader->follower, has_failed);
    } else if (has_failed) {
        loader->needs_manifest = loader->is_behind = true;
        loader->pause = bl_longer_pause(loader->pause);
    }
    loader->deadline = host->clock(host->context) + (has_failed ? loader->pause : PATIENCE);
    loader->stage = IDLE;
}

static void run_out_of_memory(bl_loader *loader) {
    bl_network_note(loader->network, "There is not enough memory to take an edit.");
    rest(loader, true);
}

static size_t largest_file(const bl_loader *loader) {
    return bl_limits_resolve(&loader->network->library_options.limits).file;
}

/* Each stage returns false when it has nothing to do but wait. */

static bool start(bl_loader *loader) {
    bl_network *network = loader->network;
    loader->is_offline = network->cache != NULL;
    loader->stage = loader->is_offline ? GETTING_MANIFEST : IDLE;
    if (loader->is_offline)
        bl_request_read_cache(&loader->manifest, network, network->cache, BL_CACHED_MANIFEST, largest_file(loader));
    return true;
}

/** The trial is taken first, so that every commit that came before it is then in hand. */
static void take_commits(bl_loader *loader) {
    bl_network *network = loader->network;
    bl_mail *trial = atomic_exchange(&network->trial, NULL);
    if (trial) {
        bl_network_discard_trial(network, loader->next_trial);
        loader->next_trial = trial;
    }
    loader->commits = bl_mailbox_take(&network->commits);
}

static bool take_wanted_files(bl_loader *loader) {
    bl_network *network = loader->network;
    bool has_any = false;
    for (bl_mail *mail = bl_mailbox_take(&network->wanted_files); mail;
         mail = bl_mail_discard(&network->allocator, mail))
        has_any |= bl_mirror_keep_for_game(&loader->mirror, mail->text);
    return has_any;
}

static void take_loan(bl_network *network) {
    bl_mail *loan = atomic_exchange(&network->next_loan, NULL);
    if (!loan)
        return;
    bl_network_discard_trial(network, network->loan);
    network->loan = loan == network->no_trial ? NULL : loan;
}

static bool look_for_work(bl_loader *loader) {
    bl_network *network = loader->network;
    if (!loader->commits)
        take_commits(loader);
    /* Asked after taking them, so that no commit from after a reset is folded into the files from before it. */
    if (atomic_exchange(&network->needs_manifest, false)) {
        loader->needs_manifest = true;
        loader->deadline = 0;
    }
    if ((loader->needs_manifest || loader->is_behind) && bl_network_time_has_come(network, loader->deadline)) {
        /* The manifest will have all of these. */
        bl_mail_discard_all(&network->allocator, loader->commits);
        bl_mailbox_clear(&network->commits);
        loader->commits = NULL;
        loader->needs_manifest = loader->is_offline = false;
        take_loan(network);
        loader->stage = GETTING_MANIFEST;
        bl_request_get(&loader->manifest, network, "/manifest", "", largest_file(loader));
        return true;
    }
    if (loader->needs_manifest)
        return false;
    bool wants_files = take_wanted_files(loader);
    loader->is_behind |= wants_files;
    if (loader->commits || loader->next_trial || wants_files)
        loader->stage = FOLDING;
    return loader->stage == FOLDING;
}

static void read_manifest(bl_loader *loader, const bl_buffer *text) {
    bl_arena arena = {.allocator = loader->network->allocator};
    bl_json json = {.arena = &arena};
    bl_json_read(&json, bl_buffer_text(text), text->size, 0);
    int count = 0;
    double seq = bl_json_number(json.root, "seq", -1);
    const bl_json_value *items = bl_json_member(json.root, "items");
    const bl_listed_file *files = bl_read_items(&(bl_reader){.json = &json}, items, &bl_listed_file_shape, &count);
    loader->is_behind = true;
    loader->stage = FOLDING;
    if (!arena.failed && (json.error_count || !items || !(seq >= 0 && seq <= BL_LARGEST_INTEGER))) {
        bl_network_note(loader->network, "The %s manifest can't be read.", loader->is_offline ? "cache's" : "server's");
        rest(loader, true);
    } else if (arena.failed || !bl_mirror_update(&loader->mirror, (int64_t)seq, files, count, true)) {
        run_out_of_memory(loader);
    }
    bl_arena_free(&arena);
}

/** Frees `manifest`. After a failure the mirror may have only a part of it. */
static void move_to_release(bl_loader *loader, bl_buffer *manifest) {
    loader->is_offline = false;
    read_manifest(loader, manifest);
    bl_buffer_free(manifest);
    loader->needs_manifest = loader->stage != FOLDING;
    if (loader->needs_manifest)
        loader->follower.taken = (bl_digest){""};
}

/** Neither a poll that is under way nor a release that is half uploaded keeps the game from a file of its own. */
static bool look_for_release(bl_loader *loader) {
    bl_follower *follower = &loader->follower;
    bl_buffer *last_built = &loader->last_built;
    bl_follower_news news = bl_follower_step(follower);
    if (news == BL_FOLLOWER_NEW) {
        if (loader->revisions.base && !loader->needs_manifest && !last_built->size)
            bl_cache_write_manifest(&loader->mirror, last_built);
        move_to_release(loader, &follower->download.request.reply);
    } else if (news == BL_FOLLOWER_SAME) {
        loader->stage = FOLDING;
    } else if (news == BL_FOLLOWER_WAITING && !loader->needs_manifest) {
        bool wants_files = take_wanted_files(loader);
        if (last_built->size && !last_built->failed && bl_mirror_owes_game(&loader->mirror)) {
            follower->taken = (bl_digest){""};
            move_to_release(loader, last_built);
        } else if (wants_files) {
            loader->is_behind = true;
            loader->stage = FOLDING;
        }
    }
    return news != BL_FOLLOWER_WAITING || loader->stage == FOLDING;
}

static bool idle(bl_loader *loader) {
    bl_revisions_settle(&loader->revisions);
    return loader->network->is_published ? look_for_release(loader) : look_for_work(loader);
}

static bool take_manifest(bl_loader *loader) {
    bl_host_request *request = &loader->manifest;
    if (!bl_request_is_over(request))
        return false;
    if (bl_http_is_success(request->status)) {
        read_manifest(loader, &request->reply);
    } else {
        if (!loader->is_offline)
            bl_network_note(loader->network, "%s", request->fault);
        else if (bl_cache_has_later(loader->network))
            bl_network_note(loader->network, "The cache is from a later Backlot, so the game can't start on it.");
        rest(loader, true);
    }
    bl_request_clear(request);
    return true;
}

static void fold_commit(bl_loader *loader) {
    bl_arena arena = {.allocator = loader->network->allocator};
    bl_message commit;
    bl_mail *mail = loader->commits;
    bool is_folded = !bl_message_read(&(bl_json){.arena = &arena}, mail->text, mail->size, &commit);
    /* The manifest may have been newer than the stream. */
    if (is_folded && (int64_t)commit.seq > loader->mirror.seq) {
        is_folded = bl_mirror_update(&loader->mirror, (int64_t)commit.seq, commit.changes, commit.change_count, false);
        loader->is_behind = true;
    }
    loader->commits = bl_mail_discard(&arena.allocator, mail);
    bl_arena_free(&arena);
    if (!is_folded)
        run_out_of_memory(loader);
}

static void start_downloads(bl_loader *loader) {
    bl_downloads_start(&loader->downloads, loader->is_offline);
    loader->stage = DOWNLOADING;
}

/** It stops folding as soon as the files in hand make a whole revision, so steady editing can't starve the game. */
static bool fold(bl_loader *loader) {
    if (loader->commits && !(loader->is_behind && bl_mirror_is_ready(&loader->mirror))) {
        fold_commit(loader);
        return true;
    }
    /* A trial that was committed ends after that commit, so the game never goes back to the old file in between. */
    if (loader->next_trial && !loader->commits) {
        bl_network_discard_trial(loader->network, loader->trial);
        loader->trial = loader->next_trial == loader->network->no_trial ? NULL : loader->next_trial;
        loader->next_trial = NULL;
        loader->trial_count++;
        loader->is_behind = true;
    }
    if (loader->is_behind)
        start_downloads(loader);
    else
        rest(loader, false);
    return true;
}

/** Room for the revision comes first, because a build that has ended has moved the mirror on for good. */
static bl_revision *add_revision(bl_loader *loader) {
    bl_revision *revision = bl_revisions_add(&loader->revisions);
    if (revision) {
        revision->is_cached = loader->is_offline;
        revision->trial = loader->trial_count;
    }
    return revision;
}

static void await_build(bl_loader *loader, bl_library_build *build, stage next) {
    loader->build = build;
    loader->stage = next;
    if (!build)
        run_out_of_memory(loader);
}

static bool download(bl_loader *loader) {
    bl_downloads_progress progress = bl_downloads_step(&loader->downloads);
    if (progress != BL_DOWNLOADS_OVER)
        return progress == BL_DOWNLOADS_WORKING;
    const bl_library *old = loader->revisions.base ? loader->revisions.base->library : loader->empty;
    if (loader->downloads.has_failed || !bl_mirror_is_ready(&loader->mirror))
        rest(loader, loader->downloads.has_failed);
    else
        await_build(loader, add_revision(loader) ? bl_mirror_start_build(&loader->mirror, old) : NULL, BUILDING);
    return true;
}

static bl_library_build *start_trial(bl_loader *loader) {
    bl_revision *revision = add_revision(loader);
    bl_arena arena = {.allocator = loader->network->allocator};
    bl_message trial;
    bl_library_build *build = NULL;
    if (revision && !bl_message_read(&(bl_json){.arena = &arena}, loader->trial->text, loader->trial->size, &trial)) {
        bl_file *files = bl_arena_take(&arena, (size_t)trial.file_count, sizeof *files);
        for (int i = 0; files && i < trial.file_count; i++) {
            const bl_mirrored *saved = bl_table_get(&loader->mirror.files, trial.files[i].path);
            files[i] = (bl_file){trial.files[i].path, trial.files[i].text, strlen(trial.files[i].text),
                                 saved ? saved->kind : NULL};
        }
        const bl_library *base = loader->revisions.base->library;
        build = files ? bl_library_build_start(base, files, trial.file_count, NULL, 0) : NULL;
        revision->has_trial = trial.file_count > 0;
        snprintf(revision->request, sizeof revision->request, "%s", trial.request ? trial.request : "");
    }
    bl_arena_free(&arena);
    return build;
}

static bool build(bl_loader *loader) {
    if (bl_library_build_step(loader->build))
        return true;
    bl_revision *revision = loader->revisions.newest;
    bool is_base = loader->stage == BUILDING;
    revision->library = bl_mirror_end_build(&loader->mirror, loader->build);
    loader->build = NULL;
    if (revision->library && is_base)
        loader->revisions.base = revision;
    if (loader->mirror.needs_more) {
        start_downloads(loader);
    } else if (!revision->library) {
        run_out_of_memory(loader);
    } else if (is_base && loader->trial) {
        await_build(loader, start_trial(loader), BUILDING_TRIAL);
    } else {
        bl_revisions_offer(&loader->revisions);
        bl_buffer_free(&loader->last_built);
        loader->is_behind = false;
        loader->pause = 0;
        rest(loader, false);
    }
    return true;
}

bool bl_loader_step(bl_loader *loader) {
    static bool (*const stages[])(bl_loader *) = {
        [STARTING] = start,       [IDLE] = idle,      [GETTING_MANIFEST] = take_manifest, [FOLDING] = fold,
        [DOWNLOADING] = download, [BUILDING] = build, [BUILDING_TRIAL] = build,
    };
    /* A graph that the game waits for comes before edits, and those before uploads. */
    return bl_revisions_bake(&loader->revisions) || stages[loader->stage](loader) ||
           bl_uploads_step(&loader->uploads, loader->network);
}

bl_loader *bl_loader_create(bl_network *network) {
    bl_loader *loader = bl_allocate(&network->allocator, 1, sizeof *loader);
    if (!loader)
        return NULL;
    loader->network = loader->follower.network = loader->downloads.network = loader->revisions.network = network;
    loader->revisions.mirror = loader->downloads.mirror = &loader->mirror;
    loader->mirror.files.allocator = loader->last_built.allocator = network->allocator;
    loader->empty = bl_library_create(&network->library_options);
    if (loader->empty)
        return loader;
    bl_loader_destroy(loader);
    return NULL;
}

void bl_loader_destroy(bl_loader *loader) {
    if (!loader)
        return;
    bl_network *network = loader->network;
    bl_library_destroy(bl_library_build_end(loader->build));
    bl_revisions_free(&loader->revisions);
    bl_library_destroy(loader->empty);
    bl_mirror_free(&loader->mirror);
    bl_downloads_free(&loader->downloads);
    bl_request_clear(&loader->manifest);
    bl_buffer_free(&loader->last_built);
    bl_request_clear(&loader->follower.download.request);
    bl_request_clear(&loader->uploads.request);
    bl_mail_discard_all(&network->allocator, loader->commits);
    bl_network_discard_trial(network, loader->trial);
    bl_network_discard_trial(network, loader->next_trial);
    bl_free(&network->allocator, loader);
}
