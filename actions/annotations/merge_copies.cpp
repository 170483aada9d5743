// Each thing has a chain of edits with ids of their own. Whoever has seen the other's last edit is ahead.

#include "actions/annotations/merge_copies.h"

#include "core/skeleton/corrections.h"
#include "core/store/clip_store.h"
#include "core/store/label_store.h"

namespace kinelens {
namespace {

struct Copy {
    Catalog catalog;
    QList<ActionClass> classes;
    QMap<QString, QList<Edit>> chains; ///< By thing, each oldest first. Classes sort before what uses them.
    QSet<QString> seen;                ///< Its own edits, and others' that were weighed against them.
    QSet<QString> disputed;

    explicit Copy(const Project& project) {
        project.database().read([&] {
            catalog = loadCatalog(project);
            classes = loadClasses(project);
            for (const Edit& edit : loadHistory(project) | std::views::reverse) {
                if (edit.change.topic != Topic::Dispute) chains[edit.change.thing()] << edit;
                seen << (edit.change.topic == Topic::Dispute ? edit.change.key : edit.id);
            }
            for (const Change& dispute : loadStates(project, Topic::Dispute))
                disputed << dispute.key;
        });
    }

    const Edit* last(const Change& thing) const {
        const auto chain = chains.constFind(thing.thing());
        return chain == chains.cend() ? nullptr : &chain->last();
    }

    /// Whether the thing is unknown to it, or still only a proposal.
    bool hasNotMarked(const Change& thing) const {
        return last(thing) == nullptr || last(thing)->change.state.contains(u"proposal");
    }

    bool isPast(const Edit& others) const { return seen.contains(others.id) && !disputed.contains(others.id); }

    /// Whether its last edit of the thing is news to the other.
    bool madeApart(const Change& thing, const Copy& other) const {
        const Edit* edit = last(thing);
        return edit != nullptr && !other.isPast(*edit);
    }
};

class Merge {
public:
    Merge(const Project& project, const Project& other) : project_(project), ours_(project), theirs_(other) {}

    MergeResult run() {
        matchClasses();
        measureAgreement();
        for (const QList<Edit>& chain : std::as_const(theirs_.chains)) {
            const Change& change = chain.last().change;
            if (!change.clip.isEmpty() && ours_.catalog.indexOf(change.clip) < 0)
                result_.missingClips << change.clip;
            else if (!ours_.seen.contains(chain.last().id) &&
                     (change.topic != Topic::Class || (!change.state.isEmpty() && !ourIds_.contains(change.key))))
                mergeThing(chain);
        }
        result_.missingClips.removeDuplicates();
        return result_;
    }

private:
    void apply(const Change& change) {
        result_.undoing = applyChanges(project_, {change}, Origin::File) + result_.undoing;
    }

    /// One that both added under one name is one class, whatever either has called it since.
    void matchClasses() {
        for (const ActionClass& entry : std::as_const(theirs_.classes)) {
            if (!ours_.catalog.classOf(entry.id).id.isEmpty()) continue;
            std::optional<ActionClass> namesake = findClass(project_, entry.name);
            for (const Edit& edit : theirs_.chains.value(changeTo(entry).thing()))
                if (!namesake && ours_.seen.contains(edit.id))
                    namesake = findClassEverNamed(project_, edit.change.state[u"name"].toString());
            if (namesake)
                ourIds_[entry.id] = namesake->id;
            else
                apply(changeTo(ActionClass{.id = entry.id, .name = entry.name, .dataset = entry.dataset}));
        }
        for (const ActionClass& entry : std::as_const(theirs_.classes))
            if (ourIds_.contains(entry.id)) followNamesake(entry);
        classes_ = Catalog(loadClasses(project_), {});
    }

    /// Ours takes what they changed since the last merge, and any key or colour that it lacks.
    void followNamesake(const ActionClass& theirs) {
        const Edit* edit = theirs_.last(changeTo(theirs));
        if (edit == nullptr || ours_.seen.contains(edit->id)) return;
        markSeen(*edit);
        const Catalog now(loadClasses(project_), {});
        const ActionClass& before = now.classOf(ourIds_[theirs.id]);
        ActionClass ours = before;
        if (!findClassEverNamed(project_, theirs.name)) ours.name = theirs.name;
        if (ours.colour.isEmpty()) ours.colour = theirs.colour;
        if (ours.key.isEmpty() && !std::ranges::contains(now.classes(), theirs.key, &ActionClass::key))
            ours.key = theirs.key;
        if (const QString into = now.classOf(ourIds_.value(theirs.mergedInto, theirs.mergedInto)).id; into != ours.id)
            ours.mergedInto = into;
        if (ours != before && attempt([&] { apply(changeTo(ours)); })) ++result_.taken;
    }

    QJsonObject translated(QJsonObject state) const {
        for (const QLatin1StringView key : {"label"_L1, "merged_into"_L1})
            if (const auto id = ourIds_.constFind(state.value(key).toString()); id != ourIds_.cend()) state[key] = *id;
        return state;
    }

    QString ourClass(const QString& id) const { return classes_.classOf(ourIds_.value(id, id)).id; }

    /// Whose proposal it was does not matter to that.
    bool saySame(QJsonObject one, QJsonObject other) const {
        for (QJsonObject* state : {&one, &other}) {
            (*state)[u"label"] = ourClass(state->value(u"label").toString());
            state->remove(u"model");
            state->remove(u"score");
        }
        return one == other;
    }

    void measureAgreement() {
        for (const Clip& theirs : theirs_.catalog.clips()) {
            if (ours_.catalog.indexOf(theirs.id) < 0) continue;
            const Clip& ours = ours_.catalog.clip(theirs.id);
            const Change label{Topic::Label, ours.id};
            if (!ours.label.isEmpty() && !theirs.label.isEmpty() && isOwnWork(ours_, theirs_, label) &&
                isOwnWork(theirs_, ours_, label))
                result_.onClips.add(ours.label, ourClass(theirs.label));
            const auto ourTiers = tiersMarkedApart(ours, ours_, theirs_),
                       theirTiers = tiersMarkedApart(theirs, theirs_, ours_);
            for (const auto& [tier, intervals] : ourTiers.asKeyValueRange())
                if (theirTiers.contains(tier))
                    result_.overTime.addOverTime(intervals, theirTiers[tier], std::max(ours.endUs(), theirs.endUs()));
        }
    }

    /// Two imports of one file are no two opinions, and nor are a model's.
    static bool isOwnWork(const Copy& copy, const Copy& other, const Change& thing) {
        return copy.madeApart(thing, other) && copy.last(thing)->origin == Origin::Person;
    }

    QMap<QString, QList<Interval>> tiersMarkedApart(const Clip& clip, const Copy& copy, const Copy& other) const {
        QMap<QString, QList<Interval>> tiers;
        QSet<QString> apart;
        for (Interval interval : clip.intervals) {
            if (interval.isProposal) continue;
            const QString tier = interval.tier + u'\n' + interval.person;
            if (isOwnWork(copy, other, {Topic::Interval, clip.id, interval.id})) apart << tier;
            interval.label = ourClass(interval.label);
            tiers[tier] << interval;
        }
        tiers.removeIf([&](const auto& entry) { return !apart.contains(entry.key()); });
        return tiers;
    }

    void mergeThing(const QList<Edit>& chain) {
        const Edit& theirs = chain.last();
        const Change wanted = theirs.change.to(translated(theirs.change.state)), now = currentState(project_, wanted);
        // Their earlier word on it no longer stands.
        for (const Edit& earlier : chain)
            if (ours_.disputed.contains(earlier.id)) apply({Topic::Dispute, wanted.clip, earlier.id});
        const Edit* ours = ours_.last(wanted);
        const bool bothByPeople = ours != nullptr && ours->origin == Origin::Person &&
                                  theirs.origin == Origin::Person && !theirs_.isPast(*ours);
        if (wanted.state == now.state || (bothByPeople && saySame(wanted.state, now.state))) {
            result_.agreed += bothByPeople ? 1 : 0;
            if (ours == nullptr || ours->origin != Origin::Person || theirs_.isPast(*ours))
                record(chain);
            else
                markSeen(theirs);
        } else if (const QList<Interval> rivals = rivalsOf(wanted); !rivals.isEmpty()) {
            mergeRivals(chain, wanted, rivals);
        } else if (wanted.topic == Topic::Tracks && ours == nullptr) {
            mergeCorrection(chain, wanted);
        } else if (ours == nullptr || theirs_.isPast(*ours) ||
                   (ours->origin != Origin::Person && theirs.origin == Origin::Person)) {
            take(chain, wanted);
        } else if (theirs.origin == Origin::Person || (theirs.origin == Origin::File && ours->origin == Origin::File)) {
            dispute(theirs, wanted, {wanted.key});
        }
    }

    /// The intervals that we marked, unknown to them, where they marked this one. The one most like it comes first.
    QList<Interval> rivalsOf(const Change& wanted) const {
        const Interval theirs = wanted.interval();
        if (wanted.topic != Topic::Interval || wanted.state.isEmpty() || theirs.isProposal ||
            !ours_.hasNotMarked(wanted))
            return {};
        const auto isAlike = [&](const Interval& one) {
            return one.isPoint() == theirs.isPoint() && !one.isProposal && one.tier == theirs.tier &&
                   one.person == theirs.person;
        };
        const auto meets = [&](const Interval& ours) {
            constexpr qint64 nearUs = 250'000;
            const qint64 shared = std::min(ours.endUs, theirs.endUs) - std::max(ours.beginUs, theirs.beginUs);
            if (!theirs.isPoint())
                return 2 * shared >= std::min(ours.endUs - ours.beginUs, theirs.endUs - theirs.beginUs);
            // A point of ours goes with only the nearest of theirs.
            return shared >= -nearUs &&
                   std::ranges::none_of(theirs_.catalog.clip(wanted.clip).intervals, [&](const Interval& other) {
                       return isAlike(other) && std::abs(other.beginUs - ours.beginUs) < -shared;
                   });
        };
        QList<Interval> rivals;
        for (const Interval& ours : ours_.catalog.clip(wanted.clip).intervals)
            if (isAlike(ours) && meets(ours) && theirs_.hasNotMarked({Topic::Interval, wanted.clip, ours.id}))
                rivals << ours;
        std::ranges::stable_sort(rivals, std::greater(), [&](const Interval& one) {
            return std::pair(overlapOf(one, theirs), -std::abs(one.beginUs - theirs.beginUs));
        });
        return theirs.isPoint() ? rivals.mid(0, 1) : rivals;
    }

    void mergeRivals(const QList<Edit>& chain, const Change& wanted, const QList<Interval>& rivals) {
        constexpr double enoughOverlap = 0.8;
        const Interval& ours = rivals.first();
        Interval theirs = wanted.interval();
        const bool coincide = ours.isPoint() || overlapOf(ours, theirs) >= enoughOverlap;
        std::tie(theirs.beginUs, theirs.endUs) = std::tie(ours.beginUs, ours.endUs);
        weigh(chain, wanted, rivals | std::views::transform(&Interval::id) | std::ranges::to<QList>(),
              coincide && saySame(ours.toJson(), theirs.toJson()));
    }

    /// The same swap twice would undo itself, and one that renumbers people changes what the others mean.
    void mergeCorrection(const QList<Edit>& chain, const Change& wanted) {
        const auto unshared = [&](const Copy& copy, const Copy& other) {
            const StreamInfo* stream = copy.catalog.clip(wanted.clip).streamIn(wanted.state[u"stream"].toString());
            const QJsonObject all = stream != nullptr ? stream->corrections : QJsonObject();
            QMap<QString, QJsonObject> own;
            for (const QString& key : all.keys())
                if (other.last({Topic::Tracks, wanted.clip, key}) == nullptr)
                    (own[key] = all[key].toObject()).remove(u"order");
            return own;
        };
        const auto ours = unshared(ours_, theirs_), theirs = unshared(theirs_, ours_);
        QStringList rivals;
        for (const auto& [key, state] : ours.asKeyValueRange())
            if (!std::ranges::contains(theirs, state) &&
                Correction::fromJson(state).meets(Correction::fromJson(wanted.state)))
                rivals << key;
        weigh(chain, wanted, rivals, std::ranges::contains(ours, theirs.value(wanted.key)));
    }

    /// Their new thing, against those of ours that it would replace.
    void weigh(const QList<Edit>& chain, const Change& wanted, const QStringList& keys, bool areAlike) {
        const bool isNews = std::ranges::any_of(
            keys, [&](const QString& key) { return ours_.madeApart({wanted.topic, wanted.clip, key}, theirs_); });
        if (areAlike) {
            ++result_.agreed;
            markSeen(chain.last());
        } else if (isNews) {
            dispute(chain.last(), wanted, keys);
        } else { // they have settled it, for their own
            for (const QString& key : keys)
                apply({wanted.topic, wanted.clip, key});
            take(chain, wanted);
        }
    }

    void take(const QList<Edit>& chain, const Change& wanted) {
        const Change before = currentState(project_, wanted);
        if (!attempt([&] { storeState(project_, wanted, chain.last().origin); })) {
            dispute(chain.last(), wanted, {wanted.key});
            return;
        }
        record(chain);
        result_.undoing.prepend(before);
        ++result_.taken;
    }

    void record(const QList<Edit>& chain) const {
        for (Edit edit : chain) {
            edit.before = translated(edit.before);
            edit.change.state = translated(edit.change.state);
            recordEdit(project_, edit);
        }
    }

    /// As a dispute that was settled at once.
    void markSeen(const Edit& theirs) const {
        if (theirs.origin != Origin::Model)
            recordEdit(project_, {.id = newUuid(),
                                  .change = {Topic::Dispute, theirs.change.clip, theirs.id},
                                  .author = theirs.author,
                                  .time = timestamp(),
                                  .origin = Origin::File});
    }

    void dispute(const Edit& theirs, const Change& wanted, const QStringList& ourKeys) {
        apply({Topic::Dispute,
               wanted.clip,
               theirs.id,
               {{u"topic"_s, nameOf(wanted.topic)},
                {u"our_key"_s, ourKeys.first()},
                {u"our_other_keys"_s, QJsonArray::fromStringList(ourKeys.mid(1))},
                {u"their_key"_s, wanted.key},
                {u"theirs"_s, wanted.state},
                {u"author"_s, theirs.author}}});
        ++result_.disputed;
    }

    const Project& project_;
    const Copy ours_;
    const Copy theirs_;
    Catalog classes_;
    QHash<QString, QString> ourIds_;
    MergeResult result_;
};

QString describe(const Agreement& agreement, const QString& extent) {
    const std::optional<double> kappa = agreement.kappa();
    return u"%1 that both labelled apart, they agree on %2, and Cohen's kappa is %3."_s.arg(
        extent, percent(agreement.share()), kappa ? QString::number(*kappa, 'f', 2) : u"undefined"_s);
}

} // namespace

QStringList MergeResult::summary() const {
    QStringList lines{u"%1 from the other copy, %2 alike in both, and %3 to settle."_s.arg(
        counted(taken, u"change"_s), QString::number(agreed), counted(disputed, u"disagreement"_s))};
    if (onClips.total() > 0) lines << describe(onClips, u"Of %1"_s.arg(counted(qRound64(onClips.total()), u"clip"_s)));
    if (overTime.total() > 0) lines << describe(overTime, u"Over %1 of tiers"_s.arg(duration(overTime.total() / 1e6)));
    if (!missingClips.isEmpty())
        lines << u"This project lacks %1 labelled there: %2. Import those, and merge again."_s.arg(
            counted(missingClips.size(), u"clip"_s), someOf(missingClips));
    return lines;
}

MergeResult mergeCopy(const Project& project, const QString& otherFolder, bool dryRun) {
    const Project other = Project::open(otherFolder);
    if (QFileInfo(other.folder()) == QFileInfo(project.folder()))
        refuse(u"That is this project itself. Name another copy of it."_s);
    MergeResult result;
    const Result<void> done = attempt([&] {
        project.database().write([&] {
            result = Merge(project, other).run();
            if (dryRun) throw Cancelled(); // which rolls it back
        });
    });
    if (!done && !done.error().cancelled) fail(done.error().message);
    return result;
}

QList<Dispute> loadDisputes(const Project& project) {
    QList<Dispute> disputes;
    for (const auto& [unused, clip, id, state] : loadStates(project, Topic::Dispute)) {
        const Topic topic = topicNamed(state[u"topic"].toString());
        const Change ours = currentState(project, {topic, clip, state[u"our_key"].toString()});
        disputes << Dispute{.id = id,
                            .ours = ours,
                            .theirs = {topic, clip, state[u"their_key"].toString(), state[u"theirs"].toObject()},
                            .ourAuthor = lastEdit(project, ours).value_or(Edit()).author,
                            .theirAuthor = state[u"author"].toString(),
                            .ourOtherKeys = state[u"our_other_keys"].toVariant().toStringList()};
    }
    const auto place = [](const Dispute& one) {
        return std::pair(one.theirs.clip, one.theirs.state[u"begin_us"].toInteger());
    };
    std::ranges::stable_sort(disputes, {}, place);
    return disputes;
}

Changes settleChanges(const Project& project, const QStringList& disputeIds, bool takeTheirs) {
    QSet<QString> wanted(disputeIds.begin(), disputeIds.end());
    Changes changes;
    for (const Dispute& dispute : loadDisputes(project)) {
        if (!wanted.remove(dispute.id)) continue;
        if (takeTheirs && dispute.ours.key != dispute.theirs.key) changes << dispute.ours.to({});
        for (const QString& key : takeTheirs ? dispute.ourOtherKeys : QStringList())
            changes << Change{dispute.ours.topic, dispute.ours.clip, key};
        if (takeTheirs) changes << dispute.theirs;
        changes << Change{Topic::Dispute, dispute.ours.clip, dispute.id};
    }
    if (!wanted.isEmpty()) refuse(u"There is no open disagreement %1."_s.arg(inQuotes(*wanted.begin())));
    return changes;
}

} // namespace kinelens
