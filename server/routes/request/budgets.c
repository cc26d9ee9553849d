#include "routes/request/budgets.h"

#include "base/limits.h"

/* The HTTP library's buffers for a connection, the request itself and the first block of its arena. */
enum { COST_OF_A_REQUEST = 48 << 10 };

static void hold(bl_request *request, size_t memory, size_t scratch) {
    bl_budgets *budgets = request->server->budgets;
    bl_holding *held = &request->holding;
    bl_quota_add(&budgets->game_transfers, held->holder, (int64_t)memory - (int64_t)held->memory);
    bl_quota_add(&budgets->game_scratch, held->holder, (int64_t)scratch - (int64_t)held->scratch);
    held->memory = memory;
    held->scratch = scratch;
}

static bool ask_to_retry(bl_request *request) {
    bl_reply_header(request, "Retry-After", "1");
    return false;
}

static bool token_has_room(bl_request *request, int percent, bool may_use_scratch) {
    bl_budgets *budgets = request->server->budgets;
    int holder = request->holding.holder;
    const char *setting = !bl_quota_admits(&budgets->game_transfers, holder, percent) ? "max-game-transfers-mib"
                          : may_use_scratch && !bl_quota_admits(&budgets->game_scratch, holder, percent)
                              ? "max-game-scratch-mib"
                              : NULL;
    if (!setting)
        return true;
    bl_reply_problem(request, 429, "limit", "This token has too many uploads and downloads under way (%s). Try again.",
                     setting);
    return ask_to_retry(request);
}

bool bl_request_reserve(bl_request *request, size_t body_size) {
    if (!bl_identity_is_game(&request->identity))
        return true;
    request->holding.holder = bl_identity_holder(&request->identity);
    size_t most = request->server->limits.document, size = body_size < most ? body_size : most;
    bool spills = size > BL_CHUNK_SIZE;
    /* Short of the whole share, so that those that are admitted still have room when a worker gets to them. */
    if (!token_has_room(request, 90, spills))
        return false;
    hold(request, COST_OF_A_REQUEST + (spills ? BL_CHUNK_SIZE : size), spills ? size : 0);
    return true;
}

void bl_request_recount(bl_request *request) {
    if (!request->holding.memory)
        return;
    const bl_reply *reply = &request->reply;
    size_t streamed = reply->content.blob ? BL_CHUNK_SIZE : 0;
    hold(request, COST_OF_A_REQUEST + request->arena.size + request->body.bytes.size + reply->text.size + streamed,
         (request->body.file > 0 ? request->body.size : 0) + (reply->content.file > 0 ? reply->content.size : 0));
}

void bl_request_release(bl_request *request) {
    if (request->holding.memory)
        hold(request, 0, 0);
}

static void reply_refused(bl_request *request, const bl_meter *meter) {
    const bl_memory_budget *budget = meter->budget;
    bl_buffer_free(&request->reply.text);
    if (meter->refusal == BL_METER_TOO_LARGE) {
        bl_reply_problem(request, 503, "limit",
                         "This needs more than the %s of memory that one request may take (%s). Nothing was changed.",
                         bl_size_describe(budget->most_each).text, budget->setting);
        return;
    }
    bl_reply_problem(request, 429, "limit",
                     "Other requests have the memory that this one needs (%s). Nothing was changed. Try again.",
                     budget->setting);
    ask_to_retry(request);
}

void bl_request_run_metered(bl_request *request, void (*run)(bl_request *request)) {
    bl_budgets *budgets = request->server->budgets;
    bool is_game = request->holding.memory > 0;
    /* The replies to those that were ahead of it may be large, and unread. */
    if (is_game && !token_has_room(request, 100, true))
        return;
    bl_meter meter;
    bl_meter_start(&meter, is_game ? &budgets->game_work : &budgets->work);
    run(request);
    bl_meter_stop(&meter);
    if (meter.refusal)
        reply_refused(request, &meter);
    bl_request_recount(request);
}
