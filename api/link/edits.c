/* Moving a game to another revision. All that can fail comes first, so it moves whole or not at all. */
#include "link/link.h"

#include "data/documents/kind.h"
#include "data/library/library.h"
#include "kinds/kinds.h"
#include "json/writer.h"

static void report(bl_link *link, bl_message_type type, int64_t seq, const char *reason) {
    if (!link->is_connected || seq < 0)
        return;
    bl_queue_start(&link->outbox, type);
    bl_write_integer(&link->outbox, "seq", seq);
    bl_write_optional_text(&link->outbox, "reason", reason);
    bl_queue_end(&link->outbox);
}

void bl_link_report_revision(bl_link *link) {
    report(link, BL_MESSAGE_APPLIED, bl_link_revision(link), NULL);
    report(link, BL_MESSAGE_REJECTED, link->rejected_seq, link->rejection.message);
}

void bl_link_log_omissions(const bl_link *link, const bl_library *library, const bl_library *old) {
    const bl_library_omission *omission;
    for (int cursor = 0; (omission = bl_library_next_omission(library, old, &cursor)) != NULL;)
        bl_link_log(link, "The game does without this %s: %s",
                    omission->is_side_file ? "side file" : "version of a document", omission->message);
}

/** The search for one graph in a new library. A crowd mostly runs the same one, so the answer is kept. */
typedef struct search {
    const bl_document *old, *found;
} search;

/** What the character is to run in `library`, or the stub of that; or NULL, and it goes on with what it has. */
static const bl_document *find_graph(const bl_character *character, const bl_library *library, search *last) {
    const bl_document *old = bl_session_document(character->session);
    /* It stays with its file while that is there, even when another of the same stem arrives. */
    if (last->old != old)
        *last = (search){old, bl_library_follow(character->link->library, bl_document_path(old), library)};
    return last->found && bl_document_kind(last->found) == &bl_graphs_kind
               ? last->found
               : bl_library_peek(library, &bl_graphs_kind, character->options.graph);
}

/** Returns false when out of memory. */
static bool prepare(bl_character *character, const bl_document *document) {
    const bl_document *old = bl_session_document(character->session);
    character->is_losing_graph = !document && bl_library_document(character->link->library, bl_document_path(old));
    if (!document || document == old)
        return true;
    character->is_reloading = bl_session_prepare_reload(character->session, document);
    character->is_moving = !bl_text_equal(bl_document_path(document), bl_document_path(old));
    return character->is_reloading;
}

/**
 * A trial may bring no file that the game would do without. A commit that brings such a document is refused, so that
 * editors hear of it, but the next is taken, so that one file does not stop them all. `revision` may be NULL.
 */
static const char *find_fault(const bl_link *link, const bl_library *library, const bl_revision *revision) {
    bool is_trial = revision && revision->has_trial && revision->trial != link->trial;
    bool may_refuse = link->revision && !link->revision->is_cached && link->rejected_seq < 0;
    const char *fault = bl_library_error(library);
    const bl_library_omission *omission;
    for (int cursor = 0; !fault && (omission = bl_library_next_omission(library, link->library, &cursor)) != NULL;)
        if (omission->is_side_file ? is_trial : may_refuse)
            fault = omission->message;
    return fault;
}

static bool prepare_all(bl_link *link, const bl_library *library, const bl_revision *revision, bl_error *refusal) {
    const char *fault = find_fault(link, library, revision);
    const char *objection =
        !fault && link->options.check_edit ? link->options.check_edit(link->options.context, library) : NULL;
    if (fault || objection) {
        bl_error_set(refusal, fault ? BL_STATUS_INVALID : BL_STATUS_REFUSED, "%s", fault ? fault : objection);
        return false;
    }
    search last = {0};
    for (bl_character *character = link->first; character; character = character->next) {
        const bl_document *found = find_graph(character, library, &last);
        const bl_document *document = bl_library_bake(library, found, refusal);
        if (found && !document)
            return false;
        if (!prepare(character, document)) {
            bl_error_set(refusal, BL_STATUS_NO_MEMORY, "The game is out of memory.");
            return false;
        }
    }
    return true;
}

static void log_lost_graphs(const bl_link *link) {
    const bl_document *last = NULL;
    for (const bl_character *character = link->first; character; character = character->next) {
        const bl_document *graph = bl_session_document(character->session);
        if (!character->is_losing_graph || graph == last)
            continue;
        bl_link_log(link, "%s is gone. \"%s\" runs on with its last version.", bl_document_path(graph),
                    character->options.id);
        last = graph;
    }
}

static void finish(bl_character *character, bool is_applied) {
    if (!character->is_reloading)
        return;
    bl_session_finish_reload(character->session, is_applied);
    character->is_reloading = false;
    character->described = NULL;
    character->controls_changed |= is_applied && character->is_controlled;
    if (is_applied && character->is_moving)
        bl_character_introduce(character);
}

/** Moves every character to `library`, or none. */
static bool reload_characters(bl_link *link, const bl_library *library, const bl_revision *revision,
                              bl_error *refusal) {
    bool is_ready = prepare_all(link, library, revision, refusal);
    for (bl_character *character = link->first; character; character = character->next)
        finish(character, is_ready);
    return is_ready;
}

/** `revision` is the one that has `library`, or NULL when the link is to own that. */
static void apply(bl_link *link, bl_library *library, int64_t seq, bl_revision *revision) {
    bl_revision *old_revision = link->revision;
    bl_library *old_library = link->own_library;
    bl_link_log_omissions(link, library, link->library);
    log_lost_graphs(link);
    const bl_library *before = link->library;
    /* The game may have asked for a graph since the loader looked. */
    if (revision && bl_library_want_as(library, before))
        bl_network_want_graphs(link->network);
    link->library = library;
    link->seq = seq;
    link->revision = revision;
    link->own_library = revision ? NULL : library;
    link->rejected_seq = -1;
    bl_arena_free(&link->asked_arena);
    link->asked_files = (bl_table){.arena = &link->asked_arena};
    report(link, BL_MESSAGE_APPLIED, seq, NULL);
    for (bl_character *character = link->first; character; character = character->next)
        bl_equipment_reload(&character->equipment, library);
    link->library_before = before;
    if (link->options.on_edit)
        link->options.on_edit(link->options.context, library);
    link->library_before = NULL;
    if (old_revision)
        atomic_store(&old_revision->is_released, true);
    bl_library_destroy(old_library);
}

const char *bl_link_next_change(const bl_link *link, int *cursor) {
    return link->library_before ? bl_library_next_change(link->library, link->library_before, cursor) : NULL;
}

/** Neither a new trial's fault nor the cache's is the commit's. */
static void reject(bl_link *link, const bl_revision *revision, const bl_error *reason) {
    bool is_trial = revision->has_trial && revision->trial != link->trial;
    if (!is_trial && !revision->is_cached) {
        link->rejected_seq = revision->seq;
        link->rejection = *reason;
        report(link, BL_MESSAGE_REJECTED, link->rejected_seq, reason->message);
    }
    if (is_trial)
        bl_link_log(link, "An edit that was tried was refused: %s", reason->message);
    else
        bl_link_log(link, "Revision %lld was refused: %s", (long long)revision->seq, reason->message);
}

void bl_link_take_revision(bl_link *link, bl_revision *revision) {
    bl_error reason;
    bool is_ready = reload_characters(link, revision->library, revision, &reason);
    if (is_ready) {
        atomic_store(&revision->is_applied, true);
        apply(link, revision->library, revision->seq, revision);
    } else {
        reject(link, revision, &reason);
    }
    if (revision->trial != link->trial && revision->request[0] && link->is_connected)
        bl_link_reply(link, revision->request, is_ready ? NULL : reason.message);
    link->trial = revision->trial;
    if (!is_ready)
        atomic_store(&revision->is_released, true);
    bl_network_settle(link->network);
}

bl_status bl_link_use_library(bl_link *link, bl_library *library, int64_t revision) {
    if (link->network && link->host.start_request) {
        bl_error_set(&link->error, BL_STATUS_INVALID, "This link gets its files from a server.");
    } else if (reload_characters(link, library, NULL, &link->error)) {
        apply(link, library, revision, NULL);
        return BL_STATUS_OK;
    }
    bl_library_destroy(library);
    return link->error.status;
}
