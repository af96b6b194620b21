//! Skills: finding them, choosing them for a pack, and proposing one.

use serde_json::json;

use crate::support::{Project, Run};
use crate::{ids, planned};

const CONFIG: &str = ".spectackle/config.yaml";

fn draft(project: &Project, target: &str) -> Run {
    project
        .call(
            "draft",
            json!({"kind": "task", "title": "Add an offset", "targets": [target]}),
        )
        .exits(0)
}

/// The skills in the brief of a fresh task on the Go binding.
fn brief(project: &Project, role: &str) -> String {
    let drafted = draft(project, "go:saxpy.Saxpy");
    let id = drafted.records("i")[0].split(' ').nth(1).unwrap();
    project.ok(&["move", id, "approved"]);
    let picked = project
        .call_as(
            "ada",
            "work",
            json!({"op": "pick", "item": id, "role": role}),
        )
        .exits(0);
    project
        .call_as("ada", "move", json!({"id": id, "to": "archived"}))
        .exits(0);
    ids(&picked, "skill")
}

#[test]
fn a_draft_on_the_go_binding_brings_the_cuda_skill_and_not_the_metal_one() {
    let pack = draft(&planned(), "go:saxpy.Saxpy");
    assert_eq!(ids(&pack, "skill"), "skill:cuda");
    pack.says("#skills\nn skill:cuda ")
        .says("| 2. Read `cudaGetLastError`")
        .says("n JOB-KERNEL card");
}

#[test]
fn skills_are_keyed_by_folder_and_the_first_duplicate_wins() {
    let project = planned();
    project.write("skills/zz/cuda/SKILL.md", "The second.");
    project.write(
        ".claude/skills/open-pr.md",
        "# Skill\r\n\r\nOpens a pull request.\r\n",
    );
    project.write(
        "playbooks/deploy/SKILL.md",
        "---\nname: other\ndescription: Use when: shipping\n---\nTag it.",
    );
    project.write(CONFIG, "skills: {folders: [playbooks/], pin: [absent]}");
    assert_eq!(
        ids(&project.run(&["find", "--scope", "skill"]), "skill"),
        "skill:cuda skill:metal skill:small-steps skill:open-pr skill:deploy"
    );
    assert_eq!(
        ids(
            &project.run(&["find", "--scope", "skill", "pull request"]),
            "skill"
        ),
        "skill:open-pr"
    );
    project
        .run(&["get", "skill:cuda skill:deploy"])
        .exits(0)
        .says("| 1. Guard every access")
        .says("| Tag it.");
    project
        .run(&["get", "skill:cudda"])
        .exits(1)
        .says("nf skill:cudda skill:cuda");
    project
        .run(&["check"])
        .exits(0)
        .says("! YAML W playbooks/deploy/SKILL.md:3")
        .says("`absent` names no skill");
}

#[test]
fn pins_and_exclusions_beat_the_matching() {
    let project = planned();
    project.write("skills/tidy/SKILL.md", "Leave no dead code.");
    project.write(CONFIG, "skills:\n  universal: [tidy]\n  roles:\n    reviewer: {skills: [review, gpu]}\n    porter: {pin: [metal], exclude: [cuda]}\n");
    assert_eq!(
        brief(&project, "reviewer"),
        "skill:cuda skill:small-steps skill:tidy"
    );
    assert_eq!(brief(&project, "porter"), "skill:metal skill:tidy");
}

#[test]
fn a_pinned_skill_is_never_cut_and_others_keep_within_the_budget() {
    let project = planned();
    for name in ["pinned", "go-style"] {
        project.write(
            format!("skills/{name}/SKILL.md"),
            format!(
                "---\ndescription: Long.\n---\n{}The end of {name}.",
                "A line of advice.\n".repeat(150)
            ),
        );
    }
    project.write(CONFIG, "skills: {pin: [pinned]}");
    let pack = draft(&project, "go:saxpy.Saxpy");
    assert_eq!(
        ids(&pack, "skill"),
        "skill:pinned skill:go-style skill:cuda"
    );
    assert!(
        pack.stdout.contains("The end of pinned.") && !pack.stdout.contains("The end of go-style.")
    );
}

#[test]
fn a_proposal_reaches_no_brief_until_it_is_approved() {
    let project = planned();
    let propose = |name: &str| {
        project.call("card", json!({"op": "propose", "id": name, "name": "Avoid half precision.", "body": "Keep float32."}))
    };
    propose("cuda")
        .exits(1)
        .says("skills/gpu/cuda/SKILL.md has this name");
    propose("../cuda").exits(2);
    project.write(CONFIG, "skills: {pin: [precision]}");
    for answer in ["no", "yes"] {
        let proposed = propose("precision").exits(0);
        propose("precision").exits(1);
        project
            .run(&["find", "--scope", "skill", "precision"])
            .says("sig=provisional: Avoid half precision.");
        assert_eq!(
            ids(&draft(&project, "go:saxpy.Saxpy"), "skill"),
            "skill:cuda"
        );
        let adr = proposed.records("i")[0].split(' ').nth(1).unwrap();
        project
            .call(
                "decide",
                json!({"op": "answer", "id": adr, "choose": answer}),
            )
            .exits(0);
    }
    project.write(CONFIG, "");
    assert_eq!(
        ids(&draft(&project, "go:saxpy.Saxpy"), "skill"),
        "skill:cuda skill:precision"
    );
}

#[cfg(unix)]
#[test]
fn a_link_hides_no_skill_of_its_name() {
    let project =
        Project::new("//- .claude/skills/tidy/SKILL.md\nKeep it tidy.\n//- skills/tidy/notes.txt");
    let (skill, link) = (".claude/skills/tidy/SKILL.md", "skills/tidy/SKILL.md");
    std::os::unix::fs::symlink(project.path(skill), project.path(link)).unwrap();
    project
        .run(&["get", "skill:tidy"])
        .exits(0)
        .says("| Keep it tidy.");
}

#[test]
fn conflict_markers_as_an_example_cost_a_skill_nothing_and_a_card_an_indent() {
    let text =
        "---\ndescription: Merging\n---\n```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n```\n";
    let project = Project::new("");
    project.write("skills/merge/SKILL.md", text);
    project.run(&["get", "skill:merge"]).says("sig=Merging\n");
    assert_eq!(project.ok(&["check"]), "ok\n");
    project.write("constellation/plan.md", text);
    project.run(&["check"]).exits(1).says("indent them");
    project.write("constellation/plan.md", text.replace("\n<", "\n <"));
    assert_eq!(project.ok(&["check"]), "ok\n");
}
