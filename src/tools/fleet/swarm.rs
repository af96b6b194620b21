//! The `swarm` tool: the whole fleet at a glance.

use super::views::{self, View};
use crate::error::Result;
use crate::tools::{Access, Answer, Call, Tool};

pub(super) const TOOL: Tool = Tool {
    name: "swarm",
    description: "Agents, leases, worktrees, alerts, the queue, token totals and news.",
    params: &[],
    access: Access::Reads,
    destructive: false,
    paged: true,
    run,
};

const RECENT_NEWS: u32 = 12;

fn run(call: &Call) -> Result<Answer> {
    let view = View::load(call)?;
    let mut answer = Answer::default();
    answer.section("agents", views::or_absent(view.agents(call)?));
    answer.section("leases", view.leases());
    answer.section("worktrees", view.worktrees());
    answer.section("alerts", view.alerts(call)?);
    let news = view
        .coord
        .as_ref()
        .map(|coord| coord.recent_news(RECENT_NEWS))
        .transpose()?;
    answer.section(
        "news",
        news.into_iter().flatten().map(views::news_record).collect(),
    );
    answer.section("items", views::or_absent(view.lanes("", views::PER_LANE)));
    answer.section("critical", view.critical_path());
    answer.section("tokens", view.tokens());
    Ok(answer)
}
