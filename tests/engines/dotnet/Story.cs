// The story's game in C#. ../story.ts says what it must do.
using System;
using System.IO;
using System.Numerics;
using System.Threading;
using Backlot;

static class Story
{
    static Character Create(Link link, string id) => link.CreateCharacter(id, "story", new CharacterOptions { Seed = 7 });

    static void PrintState(Link link)
    {
        using (Character probe = Create(link, "probe"))
        {
            int footsteps = 0;
            probe.Fired += fired => footsteps += fired.Name == "footstep" ? 1 : 0;
            for (int step = 0; step < 240; step++)
            {
                probe.Set("speed", step / 64.0);
                probe.Update(1.0 / 64);
            }
            Vector3 hand = probe.ModelPose[probe.Rig.FindJoint("mixamorig:RightHand")].Translation;
            Console.WriteLine(FormattableString.Invariant($"state {link.Revision} {footsteps} {hand.X} {hand.Y} {hand.Z} {probe.Save()}"));
        }
    }

    static void Play(Link link)
    {
        Character hero = null;
        link.ConnectionChanged += isConnected => Console.WriteLine(isConnected ? "connected" : "disconnected");
        for (long revision = -1; !link.IsDisposed; Thread.Sleep(10))
        {
            link.Poll();
            if (revision != link.Revision)
            {
                revision = link.Revision;
                if (hero == null)
                {
                    hero = Create(link, "hero");
                    hero.Fired += fired =>
                    {
                        if (fired.Name == "capture") link.Capture("story");
                        if (fired.Name == "quit") link.Dispose();
                    };
                }
                PrintState(link);
            }
            hero?.Set("speed", 1.5);
            hero?.Update(1.0 / 64);
        }
    }

    public static void Run()
    {
        string bundle = Environment.GetEnvironmentVariable("STORY_BUNDLE");
        var options = new LinkOptions
        {
            Name = "story",
            Project = Environment.GetEnvironmentVariable("STORY_PROJECT"),
            Published = Environment.GetEnvironmentVariable("STORY_PUBLISHED"),
            Cache = Environment.GetEnvironmentVariable("STORY_CACHE"),
            Bundle = bundle == null ? null : File.ReadAllBytes(bundle),
        };
        using (var link = new Link(options))
        {
            link.Logged += Console.Error.WriteLine;
            if (bundle == null) Play(link);
            else PrintState(link);
        }
    }
}
