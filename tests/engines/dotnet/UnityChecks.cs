// The Unity components, on the stand-in. A mirrored model's matrices must be the pose's, with the mirror on each side.
using System;
using System.Linq;
using System.Numerics;
using Backlot;
using Backlot.Unity;
using U = UnityEngine;

static partial class Checks
{
    static bool AreClose(Matrix4x4 a, Matrix4x4 b) =>
        new[] { Vector3.Zero, Vector3.UnitX, Vector3.UnitY, Vector3.UnitZ }
            .All(point => Vector3.Distance(Vector3.Transform(point, a), Vector3.Transform(point, b)) < 1e-3);

    static void UnityComponents()
    {
        foreach (Mirror mirror in new[] { Mirror.X, Mirror.Z }) DriveTransforms(mirror);
    }

    static void UnityOnline()
    {
        U.Debug.isDebugBuild = true;
        U.Application.persistentDataPath = Environment.GetEnvironmentVariable("CACHE");
        var link = new BacklotLink { project = "demo" };
        var hero = new BacklotCharacter { link = link, graph = "fighter" };
        link.Message("OnEnable")();
        Action frame = hero.Message("Update") + link.Message("Update") + hero.Message("LateUpdate");
        for (; hero.Character == null; System.Threading.Thread.Sleep(1)) frame();
        Expect(link.Link.IsConnected && hero.Character.Rig.Joints.Count > 50, "it starts once the server's files are in");
        link.Message("OnDisable")();
    }

    static void DriveTransforms(Mirror mirror)
    {
        Matrix4x4 flip = mirror == Mirror.X ? Matrix4x4.CreateScale(-1, 1, 1) : Matrix4x4.CreateScale(1, 1, -1);
        var link = new BacklotLink { bundle = new U.TextAsset { bytes = Bundle }, project = "demo", url = "not:an address" };
        var hero = new BacklotCharacter { link = link, graph = "travelling", mirror = mirror };
        link.Message("OnEnable")(); // It would throw if a release build looked at the address.
        hero.Started += started => started.Equip("sword");
        hero.Message("Update")();
        Character character = hero.Character;

        Rig rig = character.Rig;
        U.Transform[] joints = rig.Joints.Select(name => new U.Transform { name = name }).ToArray();
        for (int i = joints.Length - 1; i >= 0; i--) joints[i].SetParent(rig.Parents[i] < 0 ? hero.transform : joints[rig.Parents[i]], false);
        var skin = new U.SkinnedMeshRenderer { sharedMesh = new U.Mesh { Shapes = rig.Morphs.Reverse().ToList() } };
        hero.Components.Add(skin);
        var sword = new U.Transform();
        hero.Hold("rightHand", sword);

        Action frame = hero.Message("Update") + link.Message("Update") + hero.Message("LateUpdate");
        Matrix4x4 travelled = Matrix4x4.Identity, place;
        character.Set("speed", 2);
        character.Set("mood", 1);
        for (int i = 0; i < 50; i++)
        {
            frame();
            RootMotion motion = character.RootMotion;
            travelled = Matrix4x4.CreateRotationY(motion.Turn) * Matrix4x4.CreateTranslation(motion.Translation) * travelled;
        }
        Expect(Math.Abs(travelled.M41) > 0.01 && Math.Abs(travelled.M31) > 0.03, "the hips sway enough for a wrong sign to show");
        Expect(AreClose(hero.transform.World, flip * travelled * flip), "root motion");
        Matrix4x4[] pose = character.ModelPose.ToArray();
        for (int i = 0; i < joints.Length; i++) Expect(AreClose(joints[i].World, flip * pose[i] * travelled * flip), joints[i].name);
        Expect(character.TryPlaceWeapon("rightHand", out place) && AreClose(sword.World, flip * place * travelled * flip), "the sword");
        float[] weights = character.MorphWeights.ToArray();
        Expect(weights.Max() > 0.1 && Enumerable.Reverse(weights).Select(weight => weight * 100).SequenceEqual(skin.Weights.Take(weights.Length)), "blend shapes");

        Vector3 target = joints[rig.FindJoint("mixamorig:LeftArm")].World.Translation + new Vector3(0.1f, -0.2f, 0.25f);
        hero.Reach("reach", U.Vector3.Of(target));
        hero.followsRootMotion = false;
        hero.Message("LateUpdate")();
        Expect(Vector3.Distance(joints[rig.FindJoint("mixamorig:LeftHand")].World.Translation, target) < 1e-3, "the hand reaches");

        for (int i = 0; i < 200; i++) frame();
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int i = 0; i < 200; i++) frame();
        Expect(GC.GetAllocatedBytesForCurrentThread() == before, "a frame allocates nothing");

        link.Message("OnDisable")();
        frame();
        Expect(hero.Character == null, "it stops with its link");
        link.Message("OnEnable")();
        frame();
        Expect(hero.Character != null, "and starts again with it");
        link.Message("OnDisable")();
        hero.Message("OnDisable")();
    }
}
