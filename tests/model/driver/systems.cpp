// Operations that reach the world through a schedule or an executor.

#include "driver.hpp"
#include "operations.hpp"
#include "support/components.hpp"

namespace weft::model {
namespace {

/// Claims several threads, and runs the tasks on one, last first.
class BackwardExecutor final : public Executor {
public:
    [[nodiscard]] std::size_t concurrency() const override { return 3; }
    void run(std::size_t count, Task task, void* context) override {
        while (count-- > 0) task(context, count);
    }
};

}  // namespace

void increment_in_parallel(Driver& d) {
    using test::Paged;
    const Id id = d.world.component<Paged>().id();
    const bool scheduled = d.loops == 0 && d.choices.one_in(2);
    const auto increment = [](Paged& paged) { paged.negated = -++paged.value; };
    d.perform({scheduled ? "step a parallel system" : "parallel_each",
               {},
               id,
               [&] { return d.reference.increment_all(id); },
               [&] {
                   BackwardExecutor executor;
                   if (!scheduled) {
                       parallel_each(executor, d.world.query<Paged>(), increment);
                       return true;
                   }
                   Schedule schedule{d.world, executor};
                   schedule.each(phase::physics, "increment", increment).parallel();
                   schedule.step(1);
                   return true;
               }});
}

// An exclusive system may do all that its caller can. Events sent before it must arrive after it,
// unless it takes the world back to before they were sent.
void step_exclusive_system(Driver& d) {
    struct Ping {
        int number;
    };
    d.log("step an exclusive system");
    const int number = d.pick_value();
    const std::size_t returns = d.returns;
    std::vector<int> received;
    Schedule schedule{d.world};
    schedule.run(phase::input, "send " + std::to_string(number),
                 [&](Outbox<Ping> out) { out.send({number}); });
    schedule.run(phase::physics, "meddle",
                 [&](World&) { d.react(Temper::meddling, d.pick_entity()); });
    schedule.run(phase::render, "receive " + std::to_string(number), [&](Inbox<Ping> in) {
        for (const Ping ping : in) received.push_back(ping.number);
    });
    schedule.step(1);
    d.check(d.returns != returns || (!received.empty() && received[0] == number),
            "an event was lost");
}

}  // namespace weft::model
