#include "core/video/speaker.h"

#include <SDL3/SDL.h>

namespace kinelens {
namespace {

class SdlSpeaker final : public Speaker {
public:
    explicit SdlSpeaker(SDL_AudioStream* stream) : stream_(stream, SDL_DestroyAudioStream) {
        SDL_ResumeAudioStreamDevice(stream);
    }

    void restart(double speed) override {
        SDL_ClearAudioStream(stream_.get());
        SDL_SetAudioStreamFrequencyRatio(stream_.get(), static_cast<float>(speed));
    }

    void queue(std::span<const float> sound) override {
        SDL_PutAudioStreamData(stream_.get(), sound.data(), static_cast<int>(sound.size_bytes()));
    }
    qint64 samplesWaiting() const override {
        return SDL_GetAudioStreamQueued(stream_.get()) / qint64{2 * sizeof(float)};
    }

private:
    std::unique_ptr<SDL_AudioStream, void (*)(SDL_AudioStream*)> stream_;
};

} // namespace

std::unique_ptr<Speaker> openSystemSpeaker() {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    const SDL_AudioSpec form{.format = SDL_AUDIO_F32, .channels = 2, .freq = soundRate};
    SDL_AudioStream* stream =
        SDL_Init(SDL_INIT_AUDIO) ? SDL_OpenAudioDeviceStream(SDL_AUDIO_DEVICE_DEFAULT_PLAYBACK, &form, nullptr, nullptr)
                                 : nullptr;
    return stream != nullptr ? std::make_unique<SdlSpeaker>(stream) : nullptr;
}

} // namespace kinelens
