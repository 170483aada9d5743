#include "actions/cluster/slurm_script.h"

#include <QRegularExpression>

namespace kinelens {
namespace {

QString shellWord(QString text) {
    static const QRegularExpression plain(uR"(\A[A-Za-z0-9_=.:/-]+\z)"_s);
    return text.contains(plain) ? text : u'\'' + text.replace(u'\'', uR"('\'')"_s) + u'\'';
}

} // namespace

QString slurmScript(const SlurmJob& job, const Hardware& hardware) {
    static const QRegularExpression unsafe(u"[^A-Za-z0-9_.-]"_s);
    const bool onGpus = hardware.device != u"cpu";
    QStringList words = job.arguments;
    // A job that was given a GPU should not creep along on the CPU because its LibTorch cannot use one.
    words << u"--resume"_s << (onGpus ? u"--device=cuda"_s : u"--device=cpu"_s);
    if (hardware.fullPrecision) words << u"--full-precision"_s;
    if (hardware.atOnce > 0) words << u"--at-once=%1"_s.arg(hardware.atOnce);
    std::ranges::transform(words, words.begin(), shellWord);

    QStringList lines{u"#!/bin/sh"_s, u"#SBATCH --job-name=kinelens-"_s + job.name.left(40).replace(unsafe, u"_"_s),
                      u"#SBATCH --nodes=1"_s, u"#SBATCH --ntasks-per-node=1"_s};
    if (onGpus) lines << u"#SBATCH --gpus-per-node=1"_s;
    lines << uR"(#SBATCH --cpus-per-task=8
#SBATCH --mem=16G
#SBATCH --time=24:00:00

# Submit it from this folder. Each task is a rank, with a GPU of its own if there are any, and the ranks divide each
# batch. If the job is cut short, submit it again, and it goes on. KINELENS names the program if PATH does not.

export OMP_NUM_THREADS="${SLURM_CPUS_PER_TASK:-1}" SRUN_CPUS_PER_TASK="${SLURM_CPUS_PER_TASK:-1}")"_s;
    if (job.hasOwnConfig) lines << uR"(export KINELENS_RESOURCES="$PWD/config")"_s;
    lines << uR"(srun --kill-on-bad-exit=1 "${KINELENS:-kinelens}" )"_s + words.join(u' ');
    return lines.join(u'\n') + u'\n';
}

} // namespace kinelens
