/* Inline functions that both units use, so that their code comes from a second file. */
struct queue {
    unsigned head : 5, tail : 5;
    int slots[32];
    union { long long total; float mean; };
};

static inline int is_empty(const struct queue *queue) { return queue->head == queue->tail; }

static inline void push(struct queue *queue, int value) {
    queue->slots[queue->tail++] = value;
    queue->total += value;
}

static inline int pop(struct queue *queue) {
    return is_empty(queue) ? -1 : queue->slots[queue->head++];
}

int drain(struct queue *queue, int (*visit)(int));
void give_up(int reason) __attribute__((noreturn, cold));
