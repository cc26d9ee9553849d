// Runs the story, or the check that its argument names. A check throws when it fails. ../dotnet.engine.ts sets them up.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Threading;
using Backlot;

static partial class Checks
{
    const BindingFlags Statics = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;

    static void Main(string[] words)
    {
        if (words.Length == 0) Story.Run();
        else typeof(Checks).GetMethod(words[0], Statics).Invoke(null, null);
    }

    static byte[] Bundle => File.ReadAllBytes(Environment.GetEnvironmentVariable("BUNDLE"));
    static Link Offline() => new Link(new LinkOptions { Bundle = Bundle });
    static Link Online(string token = null) => new Link(new LinkOptions
    {
        Project = Environment.GetEnvironmentVariable("PROJECT"),
        Cache = Environment.GetEnvironmentVariable("CACHE"),
        Token = token,
        Name = "checks",
    });

    static void Expect(bool isTrue, string what)
    {
        if (!isTrue) throw new Exception("Not so: " + what);
    }

    static T Throws<T>(Action action) where T : Exception
    {
        try { action(); }
        catch (T thrown) { return thrown; }
        throw new Exception("No " + typeof(T).Name);
    }

    static void Refuses(string status, Action action)
    {
        BacklotException refusal = Throws<BacklotException>(action);
        Expect(refusal.Status == status && refusal.Message != "", $"{status}, but {refusal.Status}: {refusal.Message}");
    }

    /// <summary>Prints what 300 frames allocate, once the file GO says that an editor watches the hero.</summary>
    static void Allocation()
    {
        using (Link link = Online())
        {
            link.Wait(120);
            Character hero = link.CreateCharacter("hero", "fighter");
            hero.Equip("sword");
            int events = 0, joints = hero.Rig.Joints.Count;
            hero.Fired += fired => events++;
            var vectors = new Vector3[joints];
            var rotations = new Quaternion[joints];
            var matrices = new Matrix4x4[joints];
            Action<int> run = frames =>
            {
                for (int i = 0; i < frames; i++, Thread.Sleep(1))
                {
                    hero.Set("attack", i % 100 == 0);
                    hero.Set("speed", 2);
                    hero.Reach("reach", Vector3.One, 0.5f);
                    link.Update(1.0 / 60);
                    hero.CopyLocalPose(vectors, rotations, vectors);
                    Expect(hero.ModelPose.Length == joints && hero.MorphWeights.Length == hero.Rig.Morphs.Count, "a pose");
                    Expect(hero.CopySkinningMatrices(0, matrices) > 0 && hero.TryPlaceWeapon("rightHand", out matrices[0]), "a skin");
                    Expect(hero.RootMotion.Turn == 0, "no turn");
                }
            };
            while (!File.Exists(Environment.GetEnvironmentVariable("GO"))) run(1);
            run(300);
            events = 0;
            long before = GC.GetAllocatedBytesForCurrentThread();
            run(300);
            long after = GC.GetAllocatedBytesForCurrentThread();
            hero.Save();
            Expect(GC.GetAllocatedBytesForCurrentThread() > after, "the meter sees an allocation");
            Console.WriteLine($"{after - before} bytes, {events} events");
        }
    }

    static void Signals()
    {
        using (Link link = Online())
        {
            link.Wait(120);
            Character hero = link.CreateCharacter("hero", "signals");
            hero.Fired += fired => Console.WriteLine($"{fired.Name} {fired.Window} {fired.Data}");
            hero.Update(0.5);
            Console.WriteLine($"{hero.InWindow("hit")} {hero.Curve("grip")}");
        }
    }

    static void UseAfterDispose()
    {
        Link link = Offline();
        Character first = link.CreateCharacter("a", "fighter"), second = link.CreateCharacter("b", "fighter");
        int heard = 0;
        foreach (Character each in new[] { first, second })
        {
            each.Set("speed", 2);
            each.Fired += fired => { heard++; link.Dispose(); };
        }
        ReadOnlySpan<Matrix4x4> pose = first.ModelPose;
        Matrix4x4[] copy = pose.ToArray();
        for (int i = 0; i < 600 && !link.IsDisposed; i++)
        {
            link.Poll();
            first.Update(1.0 / 60);
        }
        Expect(heard == 1 && second.IsDisposed, "a handler disposes of the link");
        link.Dispose();
        first.Dispose();
        using (Link other = Offline()) other.CreateCharacter("c", "fighter").Update(1);
        GC.Collect();
        Expect(copy.Length > 50 && pose.ToArray().SequenceEqual(copy), "an old span still reads");

        // Every public member that can be called by reflection, which spans can't be.
        var harmless = new[] { "Dispose", "get_IsDisposed", "get_Link", "get_Id" };
        foreach (object target in new object[] { link, second })
            foreach (MethodInfo method in target.GetType().GetMethods(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly))
            {
                if (harmless.Contains(method.Name) || method.ToString().Contains("Span") || method.ToString().Contains("Action")) continue;
                object[] values = method.GetParameters().Select(each => each.ParameterType == typeof(string) ? "belt" : (object)null).ToArray();
                Exception thrown = Throws<TargetInvocationException>(() => method.Invoke(target, values)).InnerException;
                Expect(thrown is ObjectDisposedException, method.Name + " is refused");
            }
        Throws<ObjectDisposedException>(() => second.ModelPose.ToArray());
        Throws<ObjectDisposedException>(() => second.MorphWeights.ToArray());
        Throws<ObjectDisposedException>(() => second.CopySkinningMatrices(0, copy));
        Throws<ObjectDisposedException>(() => second.CopyLocalPose(new Vector3[99], new Quaternion[99], new Vector3[99]));
    }

    static void DisposeWhileLoading()
    {
        for (int polls = 0; polls < 40; polls += 4)
            using (Link link = Online())
                for (int i = 0; i < polls; i++, Thread.Sleep(2)) link.Poll();
        GC.Collect();
        using (Link link = Online())
        {
            link.Wait(120);
            Expect(link.ReadDocument("weapons", "sword").Contains("sheathed"), "a later link loads");
        }
    }

    static void Refusals()
    {
        Refuses("invalid", () => new Link(new LinkOptions { Project = "p", Url = "ftp://127.0.0.1" }));
        Refuses("invalid", () => Online("two\nlines"));
        Throws<BacklotException>(() => new Link(new LinkOptions { Bundle = new byte[0] }));
        Throws<BacklotException>(() => new Link(new LinkOptions { Bundle = Bundle.Take(999).ToArray() }));
        using (Link link = Online("wrong")) Refuses("refused", () => link.Wait(120));
        using (Link link = Offline())
        {
            Character hero = link.CreateCharacter("héros", "fighter", new CharacterOptions { Tags = new[] { "a", "b" } });
            Refuses("invalid", () => link.CreateCharacter("héros", "fighter"));
            Refuses("not-found", () => link.CreateCharacter("other", "none"));
            Refuses("not-found", () => link.ReadDocument("weapons", "none"));
            Refuses("not-found", () => link.ReadFile("none"));
            Refuses("not-found", () => hero.Equip("none"));
            Throws<BacklotException>(() => hero.Restore("{"));
            Throws<BacklotException>(() => link.Capture());
            Throws<ArgumentException>(() => hero.Equip("sword", "nose"));
            Throws<ArgumentException>(() => hero.CopyLocalPose(new Vector3[1], new Quaternion[1], new Vector3[1]));
            Throws<ArgumentException>(() => hero.Set("spe\0ed", 1));
            link.Poll();
            var logged = new List<string>();
            link.Logged += logged.Add;
            for (int i = 0; i < 3000; i++) hero.Set(i % 1000 == 0 ? new string('é', 9999) : "speed", double.NaN);
            link.Poll();
            Expect(logged.Count == 2 && logged[0].Contains("éé") && logged[1].Contains("speed"), "each bad input is logged once");
            Expect(!hero.UseSet("none") && !hero.Reach("none", Vector3.One), "unknown names");
            Expect(link.CreateCharacter("ghost", "fighter", new CharacterOptions { LogicOnly = true }).ModelPose.Length == 0, "no pose");

            var changes = new List<string>();
            Action<WeaponEvent> fail = change => { throw new FormatException(); };
            hero.WeaponChanged += fail;
            Throws<FormatException>(() => hero.Equip("sword"));
            hero.WeaponChanged -= fail;
            hero.WeaponChanged += change => changes.Add($"{change.Change} {change.Posture}");
            hero.SetPosture("sheathed");
            hero.Unequip();
            Expect(string.Join(",", changes) == "Detached ready,Attached sheathed,Detached sheathed", "it goes on after a handler throws");
        }
    }

    /// <summary>A crowd's poses are those of a lone character, whatever is done between the update and the reading.</summary>
    static void Poses()
    {
        using (Link crowd = Offline(), lone = Offline())
        {
            Character[] all = Enumerable.Range(0, 300).Select(i => crowd.CreateCharacter("c" + i, "fighter")).ToArray();
            Character alone = lone.CreateCharacter("alone", "fighter"), gone = null;
            Matrix4x4[] rest = alone.ModelPose.ToArray();
            for (int frame = 0; frame < 20; frame++)
            {
                alone.Set("speed", 3);
                alone.Update(0.05);
                foreach (Character each in all) each.Set("speed", 3);
                crowd.Update(0.05);
                if (frame == 10) all[7].Restore(alone.Save());
                if (frame == 12)
                    foreach (Character each in all.Concat(new[] { alone })) each.Reach("reach", Vector3.One);
                if (frame == 14)
                    foreach (Character each in all.Concat(new[] { alone })) each.Update(0.05);
                if (gone != null) Throws<ObjectDisposedException>(() => gone.ModelPose.ToArray());
                GC.Collect(0);
                Matrix4x4[] right = alone.ModelPose.ToArray();
                Expect(!right.SequenceEqual(rest) && all.All(each => each.ModelPose.ToArray().SequenceEqual(right)), "frame " + frame);
                gone = all.Last();
                gone.Dispose();
                all = all.Take(all.Length - 1).ToArray();
            }
        }
    }

    static void Detail()
    {
        using (Link link = Offline())
        {
            Character[] all = Enumerable.Range(0, 4).Select(i => link.CreateCharacter("c" + i, "fighter")).ToArray();
            Character near = all[0];
            Character[] far = all.Skip(1).ToArray();
            Expect(!near.SetDetail(0) && !near.SetDetail(2, "none") && far.All(each => each.SetDetail(3)), "only good detail is taken");
            for (int frame = 0; frame < 10; frame++)
            {
                foreach (Character each in all) each.Set("speed", 3);
                link.Update(0.05);
                Matrix4x4[] right = near.ModelPose.ToArray();
                Expect(far.All(each => each.KeepsPose != each.ModelPose.ToArray().SequenceEqual(right)), "a pose is kept or right");
                Expect(frame == 0 || far.Count(each => each.KeepsPose) == 2, "they take turns");
                Expect(far.All(each => each.Save() == near.Save()), "the logic is the same");
            }
            int hand = near.Rig.Joints.ToList().IndexOf("mixamorig:RightHand");
            Expect(far[0].SetDetail(1, "swordArm") && far[0].ModelPose[0] == near.ModelPose[0], "the body moves");
            Expect(far[0].ModelPose[hand] != near.ModelPose[hand], "the arm rests");
        }
    }

    /// <summary>Prints the hero's joints after each edit, and ends with the one that takes its rig away.</summary>
    static void ChangingRig()
    {
        using (Link link = Online())
        {
            link.Wait(120);
            Character hero = link.CreateCharacter("changing", "changing");
            ReadOnlySpan<Matrix4x4> first = hero.ModelPose;
            for (Rig rig = null; rig == null || rig.Joints.Count > 0; Thread.Sleep(1))
            {
                link.Update(1.0 / 60);
                int count = hero.ModelPose.Length;
                Expect(count == hero.Rig.Joints.Count && first.ToArray().All(joint => joint.M44 == 1), "poses fit");
                if (rig != hero.Rig) Console.WriteLine($"{count} joints");
                rig = hero.Rig;
            }
        }
    }

    static void OwnData()
    {
        using (Link link = Offline()) Expect(link.ReadData("dummies").Contains("health"), "a bundle has the data");
        using (Link link = Online())
        {
            link.Wait(120);
            string heard = null;
            link.Changed += paths => heard = $"{string.Join(" ", paths)} {link.ReadData("loot")}";
            Console.WriteLine("ready");
            for (; heard == null; Thread.Sleep(1)) link.Poll();
            Console.WriteLine(heard);
        }
    }

    static void FileSize()
    {
        using (Link link = Online())
        {
            link.Wait(120);
            for (; !link.PrepareGraph("fighter"); Thread.Sleep(1)) link.Poll();
            Refuses("not-found", () => link.PrepareGraph("none"));
            byte[] bytes;
            for (; (bytes = link.ReadFile("sounds/shot.wav")) == null; Thread.Sleep(1)) link.Poll();
            Console.WriteLine($"{bytes.Length} bytes");
        }
    }

    /// <summary>Prints a weapon, and goes on until it is stopped.</summary>
    static void Linger()
    {
        Link link = Online();
        link.Wait(120);
        Console.WriteLine(link.ReadDocument("weapons", "sword"));
        for (; ; Thread.Sleep(10)) link.Poll();
    }

    static void AheadOfTime()
    {
        MethodInfo[] hooks = typeof(Callbacks).GetFields(Statics).Select(field => ((Delegate)field.GetValue(null)).Method).ToArray();
        Expect(hooks.Length > 10, "there are hooks");
        foreach (MethodInfo hook in hooks)
            Expect(hook.IsStatic && hook.IsDefined(typeof(MonoPInvokeCallbackAttribute), false), hook.Name + " is static and marked");
        Marshal.PrelinkAll(typeof(Native));
    }
}
