"""Lesson 4: who can complain about a clustering, how Greedy Capture answers, and why a fair plan may not exist."""

from fairviz import data
from fairviz.data import Places
from fairviz.studies.settings import Option
from fairviz.studies.siting.planning import Outcome
from fairviz.studies.siting.settings import Siting
from fairviz.studies.siting.villages import two_villages
from fairviz.ui import controls, layout, siting
from fairviz.ui.lessons.story import Explanation, Lesson, LessonStep, Moment
from fairviz.views.siting import sentences, tables, words
from fairviz.workspace.plans import PlanEdits

HEIGHT = 430


def _k() -> int:
    return data.places_example().suggested_k or Siting.k


def _town(method: str, k: int | None = None) -> Outcome:
    return siting.plan(data.places_example(), k=k or _k(), method=method)


def _editor(moment: Moment, places: Places, settings: Siting) -> siting.Editor:
    name = f"lesson.{moment.name}"
    problem = siting.ProblemState(places, name, PlanEdits(settings.k, settings.method))
    problem.follow_link(with_plan=True)
    return siting.Editor(name, problem)


def _homes() -> None:
    layout.note(data.places_example().about)
    siting.show_points(data.places_example(), "homes", height=HEIGHT)


def _kmeans(moment: Moment) -> Explanation:
    k = controls.control("k", Option(_k(), "Number of clinics", low=2, high=10, step=1), about=moment.name)
    siting.show_audit(_town("kmeans", k), "kmeans", height=HEIGHT)
    usual = _town("kmeans")
    return Explanation(
        0 if usual.blocked else 1,
        f"{sentences.rule(usual)} {sentences.finding(usual)} They are called a blocking coalition. Their trips "
        f"are now at least {words.rho(usual.plan.rho)} times as long as they could be: that is the plan's rho. "
        "A fair plan has a rho of 1.",
    )


def _greedy(moment: Moment) -> Explanation:
    outcome = _town("greedy")
    siting.play(outcome, f"greedy.{moment.name}", autoplay=not moment.explaining, height=HEIGHT)
    opened = int((~outcome.plan.is_filled).sum())
    return Explanation(
        0 if opened == _k() else 1,
        f"{opened} of {_k()} open by themselves. Open circles keep growing and take in their neighbours, so too few "
        f"people remain to claim the rest, which go where they shorten trips most. Rho is {words.rho(outcome.plan.rho)}. "
        "On any map, Greedy Capture keeps it under 2.42.",
    )


def _price(moment: Moment) -> Explanation:
    editor = _editor(
        moment, data.places_example(), Siting(_k(), "proportional" if moment.explaining else "kmeans")
    )
    layout.stats(tables.stats(editor.outcome))
    editor.show(HEIGHT - 40)
    usual, fair = _town("kmeans"), _town("proportional")

    def trips(outcome: Outcome) -> str:
        mean, worst = (
            words.distance(outcome.places, each)
            for each in (outcome.plan.mean_distance, outcome.plan.worst_distance)
        )
        return f"{mean} on average and {worst} at worst"

    return Explanation(
        1 if fair.plan.worst_distance > usual.plan.worst_distance else 0,
        f"Under k-means, trips are {trips(usual)}. Under this plan, with a rho of {words.rho(fair.plan.rho)}, they are "
        f"{trips(fair)}. This kind of fairness protects large groups. It promises nothing to a hamlet too small to "
        "claim a clinic, so always look at the longest trip too.",
    )


def _villages(moment: Moment) -> Explanation:
    villages = two_villages()
    settings = Siting(villages.suggested_k or Siting.k, "exact")
    _editor(moment, villages, settings).show(HEIGHT)
    best = siting.plan(villages, settings).plan
    return Explanation(
        1 if best.proved and best.rho > 1 else 0,
        "One village must make do with a single clinic. Wherever it stands, two of the three homes would both rather "
        f"have the next plot round. A search of every plan finds none with a rho below {words.rho(best.rho)}. That "
        "is why fairviz reports rho instead of a plain yes or no.",
    )


def _plots() -> None:
    layout.note(two_villages().about)
    siting.show_points(two_villages(), "plots", height=HEIGHT)


LESSON = Lesson(
    "Who can complain about a plan?",
    "Place clinics in a town. Meet the people with a fair complaint, answer them, and find a map where no plan can.",
    (
        LessonStep(
            "A fair share of the clinics",
            "A town will open a few clinics. With six, any sixth of the people can fairly claim one. They can complain "
            "if there is one spot that would be nearer for every one of them. The usual way to place sites is k-means.",
            "Can any such group complain about the k-means plan?",
            ("Yes", "No, k-means finds the best spots"),
            _homes,
            "Find the highlighted homes and the star they would rather have. Then change the number of clinics.",
            _kmeans,
        ),
        LessonStep(
            "Greedy Capture answers",
            "Grow a circle around every possible site, all at one speed. As soon as a circle holds a fair share of "
            "people who have no clinic yet, a clinic opens there. Dense places are served first.",
            "Will every clinic open this way?",
            ("Yes, all of them", "No, some are left over"),
            _homes,
            "Watch the circles grow, and read the caption at each opening. Drag the time line to look again.",
            _greedy,
        ),
        LessonStep(
            "Mend the plan yourself",
            "Answering a complaint means taking a clinic from somewhere else.",
            "In a plan that nobody can block, what happens to the longest trip?",
            ("It gets no longer", "It gets longer"),
            lambda: siting.show_audit(_town("kmeans"), "kmeans", height=HEIGHT),
            "Drag a clinic from a hamlet towards the star. Keep going until rho is 1, and watch the longest trip.",
            _price,
        ),
        LessonStep(
            "When no plan is fair",
            "Two villages have three homes each, and three plots each where a clinic could stand. There is money for "
            "three clinics, so any two homes can claim one.",
            "Is there a plan that nobody can complain about?",
            ("Yes, there always is", "No, every plan has a complaint"),
            _plots,
            "Drag a clinic to the starred plot, to answer the complaint. Then do it again.",
            _villages,
        ),
    ),
    "plans",
)
