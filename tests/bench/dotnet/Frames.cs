// Times the frame of frame.c and the same in C#, in turns, and prints the median ratio and each one's microseconds.
using System;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using Backlot;

static class Frames
{
    [DllImport("frame")] static extern double frame_clock(IntPtr context);
    [DllImport("frame")] static extern int frame_start(IntPtr bundle, int size);
    [DllImport("frame")] static extern float frame_run(int joint);

    static Link link;
    static Character[] characters;

    static float RunFrame(int joint)
    {
        for (int i = 0; i < characters.Length; i++) characters[i].Set("speed", 2 + i / 512.0);
        link.Update(1.0 / 60);
        float sum = 0;
        foreach (Character character in characters) sum += character.ModelPose[joint].M42;
        return sum;
    }

    static double Time(Func<int, float> frame, int joint, out float sum)
    {
        const int Count = 8;
        sum = frame(joint); // It takes the cache back from the other.
        double start = frame_clock(IntPtr.Zero);
        for (int i = 0; i < Count; i++) sum = frame(joint);
        return (frame_clock(IntPtr.Zero) - start) / Count;
    }

    static double Median(double[] values) => values.OrderBy(value => value).ElementAt(values.Length / 2);

    static void Main(string[] words)
    {
        const int Rounds = 201;
        byte[] bundle = File.ReadAllBytes(words[0]);
        int count = frame_start(GCHandle.Alloc(bundle, GCHandleType.Pinned).AddrOfPinnedObject(), bundle.Length);
        link = new Link(new LinkOptions { Bundle = bundle });
        characters = Enumerable.Range(0, count).Select(i => link.CreateCharacter(i.ToString(), "blend")).ToArray();
        int joint = characters[0].Rig.FindJoint("mixamorig:RightHand");
        double[] native = new double[Rounds], managed = new double[Rounds];
        for (int round = 0; round < Rounds; round++)
        {
            float right, found;
            native[round] = Time(frame_run, joint, out right);
            managed[round] = Time(RunFrame, joint, out found);
            if (!(Math.Abs(found - right) < 0.01)) throw new Exception($"The poses differ: {found} in C#, {right} in C.");
        }
        double ratio = Median(managed.Zip(native, (a, b) => a / b).ToArray());
        Console.WriteLine(FormattableString.Invariant($"{ratio} {Median(native) * 1e6} {Median(managed) * 1e6}"));
    }
}
